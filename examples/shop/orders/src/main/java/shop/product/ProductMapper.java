package shop.product;

import java.math.BigDecimal;
import java.util.List;
import org.apache.ibatis.annotations.*;

@Mapper
public interface ProductMapper {
    @Select("SELECT * FROM products ORDER BY title")
    List<Product> all();

    @Select("SELECT price FROM products WHERE id = #{id}")
    BigDecimal priceOf(long id);

    @Update("UPDATE products SET price = #{price} WHERE id = #{id}")
    void setPrice(long id, BigDecimal price);

    @Update("UPDATE products SET stock = stock - #{quantity} WHERE id = #{id}")
    void takeStock(long id, int quantity);
}
