package example.school;

import com.mybatisflex.annotation.Column;
import com.mybatisflex.annotation.Id;
import com.mybatisflex.annotation.KeyType;
import com.mybatisflex.annotation.RelationManyToMany;
import com.mybatisflex.annotation.RelationManyToOne;
import com.mybatisflex.annotation.Table;
import java.time.LocalDateTime;
import java.util.List;
import lombok.Data;

@Data
@Table("course")
public class Course {
    @Id(keyType = KeyType.Auto)
    private Long id;
    private String title;
    @Column("seat_limit")
    private Integer seats;
    private String room;
    @Column(isLarge = true)
    private String syllabus;
    private Long teacherId;
    @Column(version = true)
    private Integer version;
    @Column(isLogicDelete = true)
    private Boolean deleted;
    @Column(onInsertValue = "now(6)", onUpdateValue = "now(6)")
    private LocalDateTime updatedAt;
    @RelationManyToOne(selfField = "teacherId", targetField = "id")
    private Teacher teacher;
    @RelationManyToMany(joinTable = "enrolment", selfField = "id", joinSelfColumn = "course_id",
            targetField = "id", joinTargetColumn = "student_id")
    private List<Student> students;
}
