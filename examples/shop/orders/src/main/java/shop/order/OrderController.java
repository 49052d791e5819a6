package shop.order;

import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/orders")
public class OrderController {
    private final OrderService orders;

    public OrderController(OrderService orders) {
        this.orders = orders;
    }

    @GetMapping
    public List<Order> search(@RequestParam(required = false) String status) {
        return orders.search(status);
    }

    @GetMapping("/{id}")
    public Order find(@PathVariable long id) {
        return orders.find(id);
    }

    @PostMapping
    public Order create(@RequestBody Order draft) {
        return orders.create(draft);
    }

    @PostMapping("/{id}/cancel")
    public void cancel(@PathVariable long id) {
        orders.cancel(id);
    }
}
