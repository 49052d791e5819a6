package example.library;

import java.math.BigDecimal;
import java.util.List;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

@Mapper
public interface LoanMapper {
    @Select("select id, book_id, due_on from loan where member_id = #{member} and returned_on is null")
    List<Loan> openOf(Long member);

    void insert(Loan loan);

    @Update("update loan set returned_on = current_date where id = #{id}")
    int close(Long id);

    int fineOverdue(BigDecimal fine);
}
