package example.library;

import java.time.LocalDate;
import lombok.Data;

@Data
public class Loan {
    private Long id;
    private Long bookId;
    private Long memberId;
    private LocalDate dueOn;
}
