package example.ledger;

import java.math.BigDecimal;
import java.util.List;
import org.jdbi.v3.sqlobject.locator.UseClasspathSqlLocator;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

public interface PostingDao {
    @SqlBatch("insert into posting (account_id, amount) values (:account, :amount)")
    void add(List<Long> account, List<BigDecimal> amount);

    @SqlQuery
    @UseClasspathSqlLocator
    List<BigDecimal> runningTotals(long account);
}
