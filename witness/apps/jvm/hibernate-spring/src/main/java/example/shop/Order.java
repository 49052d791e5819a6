package example.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import lombok.Getter;
import lombok.Setter;

@Entity
@Table(name = "orders")
@Getter
@Setter
public class Order extends Audited {
    public enum Status { OPEN, PAID, CANCELLED }

    @Enumerated(EnumType.STRING)
    private Status status = Status.OPEN;
    private String note;
    @Version
    private int version;
    @ManyToOne(fetch = FetchType.LAZY)
    private Customer customer;
    @OneToMany(mappedBy = "order", cascade = CascadeType.ALL, orphanRemoval = true)
    @OrderBy("quantity")
    private List<OrderLine> lines = new ArrayList<>();
    @OneToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    private Payment payment;

    public void add(Product product, int quantity) {
        lines.add(new OrderLine(this, product, quantity));
        product.setStock(product.getStock() - quantity);
    }

    public void pay(Payment payment) {
        this.payment = payment;
        status = Status.PAID;
    }
}
