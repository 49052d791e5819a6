package example.shop;

import jakarta.persistence.AttributeOverride;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import java.util.HashSet;
import java.util.Set;
import lombok.Getter;
import lombok.Setter;

@Entity
@Getter
@Setter
public class Customer extends Audited {
    private String fullName;
    private String email;
    @Embedded
    @AttributeOverride(name = "street", column = @Column(name = "home_street"))
    private Address address;
    @ElementCollection
    @CollectionTable(name = "customer_phone")
    @Column(name = "number")
    private Set<String> phones = new HashSet<>();
}
