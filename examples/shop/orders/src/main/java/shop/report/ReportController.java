package shop.report;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ReportController {
    private final ReportMapper reports;

    public ReportController(ReportMapper reports) {
        this.reports = reports;
    }

    @GetMapping("/reports/revenue")
    public List<ReportMapper.Revenue> revenue() {
        return reports.revenueByCustomer();
    }
}
