package example.helpdesk;

import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableLogic;
import com.baomidou.mybatisplus.annotation.Version;
import java.util.List;
import lombok.Getter;
import lombok.Setter;

@Getter
@Setter
public class Ticket extends BaseRow {
    private String subject;
    @TableField("body_text")
    private String body;
    private String status;
    private Integer priority;
    private Long agentId;
    private Integer views;
    @Version
    private Integer version;
    @TableLogic
    private Integer deleted;
    @TableField(exist = false)
    private List<Reply> replies;
}
