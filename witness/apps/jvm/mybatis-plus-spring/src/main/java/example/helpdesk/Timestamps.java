package example.helpdesk;

import com.baomidou.mybatisplus.core.handlers.MetaObjectHandler;
import java.time.LocalDateTime;
import org.apache.ibatis.reflection.MetaObject;
import org.springframework.stereotype.Component;

@Component
public class Timestamps implements MetaObjectHandler {
    @Override
    public void insertFill(MetaObject row) {
        strictInsertFill(row, "createTime", LocalDateTime.class, LocalDateTime.now());
        strictInsertFill(row, "updateTime", LocalDateTime.class, LocalDateTime.now());
    }

    @Override
    public void updateFill(MetaObject row) {
        setFieldValByName("updateTime", LocalDateTime.now(), row);
    }
}
