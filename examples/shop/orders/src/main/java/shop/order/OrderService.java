package shop.order;

import java.util.List;

public interface OrderService {
    List<Order> search(String status);

    Order find(long id);

    Order create(Order draft);

    void cancel(long id);
}
