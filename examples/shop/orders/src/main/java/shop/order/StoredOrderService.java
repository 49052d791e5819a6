package shop.order;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import shop.product.ProductMapper;

@Service
public class StoredOrderService implements OrderService {
    private static final String CANCELLED = "CANCELLED";

    private final OrderMapper orders;
    private final ProductMapper products;

    public StoredOrderService(OrderMapper orders, ProductMapper products) {
        this.orders = orders;
        this.products = products;
    }

    @Override
    public List<Order> search(String status) {
        return orders.search(status);
    }

    @Override
    public Order find(long id) {
        return orders.find(id);
    }

    @Override
    @Transactional
    public Order create(Order draft) {
        draft.items = draft.items.stream().map(this::reserve).toList();
        draft.total = totalOf(draft.items);
        orders.insert(draft);
        orders.insertItems(draft);
        return draft;
    }

    @Override
    public void cancel(long id) {
        orders.setStatus(id, CANCELLED);
    }

    static BigDecimal totalOf(List<OrderItem> items) {
        return items.stream().map(item -> item.amount()).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private OrderItem reserve(OrderItem wanted) {
        products.takeStock(wanted.productId(), wanted.quantity());
        return new OrderItem(wanted.productId(), wanted.quantity(), products.priceOf(wanted.productId()));
    }
}
