package example.library;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/loans")
@RequiredArgsConstructor
public class LoanController {
    private final LoanMapper loans;
    private final BookMapper books;
    private final SqlSessionTemplate session;

    @PostMapping
    @Transactional
    public Long lend(@RequestBody Loan loan) {
        Book book = books.selectById(loan.getBookId());
        book.setCopies(book.getCopies() - 1);
        books.update(book);
        loans.insert(loan);
        return loan.getId();
    }

    @PostMapping("/{id}/return")
    public int close(@PathVariable Long id) {
        return loans.close(id);
    }

    @PostMapping("/fines")
    public int fine(@RequestParam BigDecimal amount) {
        return loans.fineOverdue(amount);
    }

    @GetMapping("/popular")
    public List<Map<String, Object>> popular() {
        return session.selectList("example.library.LoanMapper.popular");
    }
}
