package example.school;

import static example.school.table.CourseTableDef.COURSE;
import static example.school.table.TeacherTableDef.TEACHER;

import com.mybatisflex.core.paginate.Page;
import com.mybatisflex.core.query.QueryWrapper;
import com.mybatisflex.core.update.UpdateChain;
import com.mybatisflex.spring.service.impl.ServiceImpl;
import java.util.List;
import org.springframework.stereotype.Service;

@Service
public class CourseService extends ServiceImpl<CourseMapper, Course> {
    public Page<Course> search(String title) {
        QueryWrapper query = QueryWrapper.create().where(COURSE.TITLE.like(title)).orderBy(COURSE.SEATS.desc());
        return page(Page.of(1, 10), query);
    }

    public List<String> taughtBy(String teacher) {
        return queryChain()
                .select(COURSE.TITLE)
                .leftJoin(TEACHER).on(TEACHER.ID.eq(COURSE.TEACHER_ID))
                .where(TEACHER.FULL_NAME.eq(teacher))
                .listAs(String.class);
    }

    public void enlarge(Long id) {
        Course course = getById(id);
        course.setSeats(course.getSeats() + 10);
        updateById(course);
    }

    public void move(Long id, String room) {
        UpdateChain.of(Course.class).set(Course::getRoom, room).where(Course::getId).eq(id).update();
    }
}
