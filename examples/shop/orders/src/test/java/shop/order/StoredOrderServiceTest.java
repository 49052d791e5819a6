package shop.order;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredOrderServiceTest {
    @Test
    void totalCountsEveryUnit() {
        var items = List.of(new OrderItem(1, 3, BigDecimal.TEN));
        assertEquals(BigDecimal.valueOf(30), StoredOrderService.totalOf(items));
    }
}
