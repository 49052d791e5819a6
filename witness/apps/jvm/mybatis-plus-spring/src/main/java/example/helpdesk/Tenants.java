package example.helpdesk;

import com.baomidou.mybatisplus.extension.plugins.handler.TenantLineHandler;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;

public class Tenants implements TenantLineHandler {
    static final ThreadLocal<Long> CURRENT = new ThreadLocal<>();

    @Override
    public Expression getTenantId() {
        return new LongValue(CURRENT.get());
    }

    @Override
    public boolean ignoreTable(String table) {
        return table.equals("hd_agent");
    }
}
