package shop.product;

import java.math.BigDecimal;

public record Product(long id, String title, BigDecimal price, int stock) {}
