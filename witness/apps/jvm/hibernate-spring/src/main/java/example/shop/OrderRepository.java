package example.shop;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

public interface OrderRepository extends JpaRepository<Order, Long> {
    @Query("select o from Order o join fetch o.customer c where c.email = :email order by o.createdAt")
    List<Order> placedBy(String email);

    long deleteByStatus(Order.Status status);
}
