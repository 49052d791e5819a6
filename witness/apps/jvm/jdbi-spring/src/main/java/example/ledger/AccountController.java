package example.ledger;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/accounts")
public class AccountController {
    private final AccountDao accounts;
    private final Jdbi jdbi;

    AccountController(AccountDao accounts, Jdbi jdbi) {
        this.accounts = accounts;
        this.jdbi = jdbi;
    }

    @PostMapping
    public long open(@RequestBody Account account) {
        return accounts.open(account);
    }

    @GetMapping("/{id}")
    public Optional<Account> show(@PathVariable long id) {
        return accounts.find(id);
    }

    @GetMapping
    public List<Account> list(@RequestParam List<String> currencies) {
        return accounts.inCurrencies(currencies, "holder");
    }

    @PutMapping("/{id}/holder")
    public void handOver(@PathVariable long id, @RequestParam String holder) {
        Account old = accounts.find(id).orElseThrow();
        accounts.update(new Account(old.id(), holder, old.currency(), old.balance()));
    }

    @PostMapping("/{id}/transfers")
    public void transfer(@PathVariable long id, @RequestParam long to, @RequestParam BigDecimal amount) {
        accounts.transfer(id, to, amount);
    }

    @GetMapping("/{id}/totals")
    public List<BigDecimal> totals(@PathVariable long id) {
        return jdbi.withExtension(PostingDao.class, postings -> postings.runningTotals(id));
    }

    @GetMapping("/busiest")
    public List<Map<String, Object>> busiest() {
        return jdbi.withHandle(handle -> handle.createQuery("""
                with counts as (select account_id, count(*) as postings from posting group by account_id)
                select a.holder, c.postings from counts c join account a on a.id = c.account_id""")
                .mapToMap()
                .list());
    }

    @PutMapping("/{id}/tags")
    public void tag(@PathVariable long id, @RequestBody List<String> tags) {
        jdbi.useTransaction(handle -> {
            handle.execute("delete from account_tag where account_id = ?", id);
            PreparedBatch batch = handle.prepareBatch("insert into account_tag values (:account, :tag)");
            tags.forEach(tag -> batch.bind("account", id).bind("tag", tag).add());
            batch.execute();
        });
    }

    @DeleteMapping("/{id}")
    public void close(@PathVariable long id) {
        accounts.close(id);
    }
}
