package shop.order;

import java.math.BigDecimal;

public record OrderItem(long productId, int quantity, BigDecimal unitPrice) {
    public BigDecimal amount() {
        return unitPrice.multiply(BigDecimal.valueOf(quantity));
    }
}
