package shop.order;

import java.time.Duration;
import java.time.Instant;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
public class DraftCleaner {
    private final OrderMapper orders;

    public DraftCleaner(OrderMapper orders) {
        this.orders = orders;
    }

    @Scheduled(cron = "0 0 3 * * *")
    public void sweep() {
        orders.deleteAbandoned(Instant.now().minus(Duration.ofDays(7)));
    }
}
