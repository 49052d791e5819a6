package example.school;

import com.mybatisflex.annotation.Id;
import com.mybatisflex.annotation.KeyType;
import com.mybatisflex.annotation.Table;
import lombok.Data;

@Data
@Table("teacher")
public class Teacher {
    @Id(keyType = KeyType.Auto)
    private Long id;
    private String fullName;
}
