package example.library;

import java.util.List;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;

@Mapper
public interface BookMapper {
    Book selectById(Long id);

    List<Book> search(@Param("title") String title, @Param("subjects") List<String> subjects);

    int insertSelective(Book book);

    int insertSubjects(@Param("id") Long id, @Param("subjects") List<String> subjects);

    int updateSelective(Book book);

    int update(Book book);

    int withdraw(Long id);
}
