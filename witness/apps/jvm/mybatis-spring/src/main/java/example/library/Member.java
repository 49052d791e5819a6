package example.library;

import java.math.BigDecimal;
import java.util.List;
import lombok.Data;

@Data
public class Member {
    private Long id;
    private String name;
    private String email;
    private BigDecimal fines;
    private List<Loan> loans;
}
