package example.helpdesk;

import com.baomidou.mybatisplus.annotation.TableName;
import lombok.Getter;
import lombok.Setter;

@Getter
@Setter
@TableName("hd_ticket_reply")
public class Reply extends BaseRow {
    private Long ticketId;
    private String message;
}
