package shop.order;

import java.time.Instant;
import java.util.List;
import org.apache.ibatis.annotations.Mapper;

@Mapper
public interface OrderMapper {
    List<Order> search(String status);

    Order find(long id);

    void insert(Order order);

    void insertItems(Order order);

    void setStatus(long id, String status);

    void deleteAbandoned(Instant before);
}
