package example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import lombok.Getter;

@Entity
@Getter
public class Label {
    @Id
    private Long id;
    private String caption;
}
