package example.shop;

import com.querydsl.core.types.Projections;
import com.querydsl.jpa.impl.JPAQueryFactory;
import jakarta.persistence.EntityManager;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/reports")
@RequiredArgsConstructor
public class ReportController {
    private final JPAQueryFactory queries;
    private final EntityManager entityManager;

    public record Sold(String product, Integer quantity) {}

    @GetMapping("/sales")
    public List<Sold> sales() {
        QOrderLine line = QOrderLine.orderLine;
        return queries.select(Projections.constructor(Sold.class, line.product.name, line.quantity.sum()))
                .from(line)
                .where(line.order.status.eq(Order.Status.PAID))
                .groupBy(line.product.name)
                .fetch();
    }

    @PostMapping("/redact")
    @Transactional
    public long redact() {
        QOrder order = QOrder.order;
        return queries.update(order).set(order.note, "redacted").where(order.status.ne(Order.Status.OPEN)).execute();
    }

    @GetMapping("/emails")
    public List<String> emails() {
        CriteriaBuilder builder = entityManager.getCriteriaBuilder();
        CriteriaQuery<String> query = builder.createQuery(String.class);
        Root<Customer> customer = query.from(Customer.class);
        query.select(customer.get("email")).orderBy(builder.desc(customer.get("createdAt")));
        return entityManager.createQuery(query).getResultList();
    }
}
