package example.helpdesk;

import com.baomidou.mybatisplus.core.conditions.query.LambdaQueryWrapper;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import java.util.List;
import org.apache.ibatis.annotations.Mapper;

@Mapper
public interface ReplyMapper extends BaseMapper<Reply> {
    default List<Reply> of(Long ticket) {
        return selectList(new LambdaQueryWrapper<Reply>().eq(Reply::getTicketId, ticket).orderByAsc(Reply::getId));
    }
}
