package example.library;

import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Many;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Result;
import org.apache.ibatis.annotations.Results;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.SelectProvider;
import org.apache.ibatis.jdbc.SQL;

@Mapper
public interface MemberMapper {
    @Select("select count(*) from staff where badge = #{badge} and active = 1")
    int countStaff(String badge);

    @Select("select * from member where id = #{id}")
    @Results({
        @Result(property = "id", column = "id", id = true),
        @Result(property = "loans", column = "id", many = @Many(select = "example.library.LoanMapper.openOf"))
    })
    Member find(Long id);

    @Insert("""
            insert into member (name, email, fines) values (#{name}, #{email}, 0)
            on duplicate key update name = values(name)""")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void enrol(Member member);

    @SelectProvider(type = Queries.class, method = "names")
    List<String> names(boolean owing);

    @Delete("delete from member where id = #{id}")
    int delete(Long id);

    class Queries {
        public static String names(boolean owing) {
            SQL sql = new SQL().SELECT("name").FROM("member");
            if (owing) {
                sql.WHERE("fines > 0");
            }
            return sql.ORDER_BY("email").toString();
        }
    }
}
