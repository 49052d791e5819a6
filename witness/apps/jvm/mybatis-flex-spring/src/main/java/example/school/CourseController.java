package example.school;

import com.mybatisflex.core.paginate.Page;
import com.mybatisflex.core.row.Db;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/courses")
@RequiredArgsConstructor
public class CourseController {
    private final CourseService courses;

    @PostMapping
    public Long create(@RequestBody Course course) {
        courses.save(course);
        return course.getId();
    }

    @GetMapping
    public Page<Course> search(@RequestParam String title) {
        return courses.search(title);
    }

    @GetMapping("/taught")
    public List<String> taughtBy(@RequestParam String teacher) {
        return courses.taughtBy(teacher);
    }

    @GetMapping("/{id}")
    public Course show(@PathVariable Long id) {
        return courses.getMapper().selectOneWithRelationsById(id);
    }

    @PostMapping("/{id}/enlarge")
    public void enlarge(@PathVariable Long id) {
        courses.enlarge(id);
    }

    @PutMapping("/{id}/room")
    public void move(@PathVariable Long id, @RequestParam String room) {
        courses.move(id, room);
    }

    @PostMapping("/{id}/students/{student}")
    public int enrol(@PathVariable Long id, @PathVariable Long student) {
        return Db.insertBySql("insert into enrolment (course_id, student_id) values (?, ?)", id, student);
    }

    @DeleteMapping("/{id}")
    public boolean delete(@PathVariable Long id) {
        return courses.removeById(id);
    }
}
