package example.school;

import static example.school.table.StudentTableDef.STUDENT;

import com.mybatisflex.core.query.QueryWrapper;
import com.mybatisflex.core.util.UpdateEntity;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/students")
@RequiredArgsConstructor
public class StudentController {
    private final StudentMapper students;

    @PostMapping
    public int create(@RequestParam String name) {
        Student student = new Student();
        student.setFullName(name);
        return students.insertSelective(student);
    }

    @GetMapping("/count")
    public long passing() {
        return students.selectCountByQuery(QueryWrapper.create().ge(Student::getCredits, 10));
    }

    @PutMapping("/{id}/credits")
    public int award(@PathVariable Long id, @RequestParam int credits) {
        Student student = UpdateEntity.of(Student.class, id);
        student.setCredits(credits);
        return students.update(student);
    }

    @DeleteMapping
    public int dropIdle() {
        return students.deleteByCondition(STUDENT.CREDITS.eq(0));
    }
}
