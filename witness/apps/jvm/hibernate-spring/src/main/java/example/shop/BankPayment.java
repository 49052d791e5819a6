package example.shop;

import jakarta.persistence.Entity;
import lombok.Setter;

@Entity
@Setter
public class BankPayment extends Payment {
    private String iban;
}
