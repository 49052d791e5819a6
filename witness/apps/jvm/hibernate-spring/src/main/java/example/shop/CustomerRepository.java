package example.shop;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

public interface CustomerRepository extends JpaRepository<Customer, Long> {
    interface Contact {
        String getFullName();

        String getEmail();
    }

    List<Contact> findByAddressPostalCode(String postalCode);

    @Query(value = "select count(*) from customer where email like '%@' || :domain", nativeQuery = true)
    long countAtDomain(String domain);
}
