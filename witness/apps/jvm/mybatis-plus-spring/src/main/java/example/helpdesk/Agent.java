package example.helpdesk;

import com.baomidou.mybatisplus.annotation.TableField;
import lombok.Data;

@Data
public class Agent {
    private Long id;
    private Long tenantId;
    private String displayName;
    @TableField(select = false)
    private String token;
}
