package example.ledger;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.CreateSqlObject;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.Bind;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.GetGeneratedKeys;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jdbi.v3.sqlobject.transaction.Transaction;

@RegisterConstructorMapper(Account.class)
public interface AccountDao {
    String COLUMNS = "id, holder, currency, balance";

    @CreateSqlObject
    PostingDao postings();

    @SqlUpdate("insert into account (holder, currency, balance) values (:holder, :currency, :balance)")
    @GetGeneratedKeys("id")
    long open(@BindMethods Account account);

    @SqlQuery("select " + COLUMNS + " from account where id = :id and closed_at is null")
    Optional<Account> find(long id);

    @SqlQuery("select * from account where currency in (<currencies>) order by <order>")
    List<Account> inCurrencies(@BindList("currencies") List<String> currencies, @Define("order") String order);

    @SqlUpdate("update account set holder = :holder, currency = :currency, balance = :balance where id = :id")
    void update(@BindMethods Account account);

    @SqlUpdate("update account set balance = balance + :amount where id = :id")
    void credit(@Bind("id") long account, BigDecimal amount);

    @SqlUpdate("update account set closed_at = now() where id = ?")
    void close(long id);

    @Transaction
    default void transfer(long from, long to, BigDecimal amount) {
        credit(from, amount.negate());
        credit(to, amount);
        postings().add(List.of(from, to), List.of(amount.negate(), amount));
    }
}
