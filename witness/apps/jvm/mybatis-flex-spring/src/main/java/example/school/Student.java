package example.school;

import com.mybatisflex.annotation.Id;
import com.mybatisflex.annotation.KeyType;
import com.mybatisflex.annotation.Table;
import lombok.Data;

@Data
@Table("student")
public class Student {
    @Id(keyType = KeyType.Auto)
    private Long id;
    private String fullName;
    private Integer credits;
}
