package shop.report;

import java.math.BigDecimal;
import java.util.List;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;

@Mapper
public interface ReportMapper {
    record Revenue(String name, BigDecimal revenue) {}

    @Select("""
        SELECT name, SUM(total) AS revenue
        FROM orders JOIN customers ON customers.id = customer_id
        WHERE status <> 'CANCELLED'
        GROUP BY name
        """)
    List<Revenue> revenueByCustomer();
}
