package example.ledger;

import java.math.BigDecimal;

public record Account(Long id, String holder, String currency, BigDecimal balance) {}
