package example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import lombok.Getter;

@Entity
@Getter
public class ApiKey {
    @Id
    private String token;
    private boolean revoked;
}
