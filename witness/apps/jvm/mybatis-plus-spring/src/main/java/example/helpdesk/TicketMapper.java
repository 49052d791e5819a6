package example.helpdesk;

import com.baomidou.mybatisplus.core.conditions.Wrapper;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.Constants;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;

@Mapper
public interface TicketMapper extends BaseMapper<Ticket> {
    @Select("""
            select t.subject, a.display_name
            from hd_ticket t join hd_agent a on a.id = t.agent_id ${ew.customSqlSegment}""")
    List<Map<String, Object>> assigned(@Param(Constants.WRAPPER) Wrapper<Ticket> conditions);
}
