package example.shop;

import java.math.BigDecimal;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/orders")
@RequiredArgsConstructor
@Transactional
public class OrderController {
    private final OrderRepository orders;
    private final CustomerRepository customers;
    private final ProductRepository products;

    record Item(Long product, int quantity) {}

    record Basket(Long customer, String note, List<Item> items) {}

    record Receipt(String customer, List<String> products, BigDecimal paid) {}

    @PostMapping
    public Long place(@RequestBody Basket basket) {
        Order order = new Order();
        order.setCustomer(customers.getReferenceById(basket.customer()));
        order.setNote(basket.note());
        for (Item item : basket.items()) {
            order.add(products.findById(item.product()).orElseThrow(), item.quantity());
        }
        return orders.save(order).getId();
    }

    @GetMapping
    public List<String> notes(@RequestParam String email) {
        return orders.placedBy(email).stream().map(Order::getNote).toList();
    }

    @GetMapping("/{id}/receipt")
    public Receipt receipt(@PathVariable Long id) {
        Order order = orders.findById(id).orElseThrow();
        List<String> names = order.getLines().stream().map(line -> line.getProduct().getName()).toList();
        return new Receipt(order.getCustomer().getFullName(), names, order.getPayment().getAmount());
    }

    @PostMapping("/{id}/card")
    public void payByCard(@PathVariable Long id, @RequestParam BigDecimal amount, @RequestParam String digits) {
        CardPayment payment = new CardPayment();
        payment.setAmount(amount);
        payment.setLastDigits(digits);
        orders.findById(id).orElseThrow().pay(payment);
    }

    @PostMapping("/{id}/cancel")
    public void cancel(@PathVariable Long id) {
        orders.findById(id).orElseThrow().setStatus(Order.Status.CANCELLED);
    }

    @DeleteMapping("/{id}/lines/{line}")
    public void removeLine(@PathVariable Long id, @PathVariable Long line) {
        orders.findById(id).orElseThrow().getLines().removeIf(each -> each.getId().equals(line));
    }

    @DeleteMapping("/cancelled")
    public long purge() {
        return orders.deleteByStatus(Order.Status.CANCELLED);
    }
}
