package example.shop;

import jakarta.persistence.Entity;
import lombok.Setter;

@Entity
@Setter
public class CardPayment extends Payment {
    private String lastDigits;
}
