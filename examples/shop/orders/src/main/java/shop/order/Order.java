package shop.order;

import java.math.BigDecimal;
import java.util.List;

public class Order {
    public Long id;
    public Long customerId;
    public String customerName;
    public String status;
    public BigDecimal total;
    public String note;
    public List<OrderItem> items;
}
