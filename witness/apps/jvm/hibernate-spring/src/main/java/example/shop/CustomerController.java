package example.shop;

import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/customers")
@RequiredArgsConstructor
public class CustomerController {
    private final CustomerRepository customers;

    record Signup(String fullName, String email, Address address, Set<String> phones) {}

    @PostMapping
    public Long create(@RequestBody Signup signup) {
        Customer customer = new Customer();
        customer.setFullName(signup.fullName());
        customer.setEmail(signup.email());
        customer.setAddress(signup.address());
        customer.getPhones().addAll(signup.phones());
        return customers.save(customer).getId();
    }

    /** The phones are loaded while the answer is written, since the session stays open. */
    @GetMapping("/{id}")
    public Customer show(@PathVariable Long id) {
        return customers.findById(id).orElseThrow();
    }

    @GetMapping
    public List<CustomerRepository.Contact> near(@RequestParam String postalCode) {
        return customers.findByAddressPostalCode(postalCode);
    }

    @GetMapping("/count")
    public long count(@RequestParam String domain) {
        return customers.countAtDomain(domain);
    }

    @PutMapping("/{id}/email")
    public void changeEmail(@PathVariable Long id, @RequestParam String email) {
        Customer customer = customers.findById(id).orElseThrow();
        customer.setEmail(email);
        customers.save(customer);
    }

    @PutMapping("/{id}/street")
    @Transactional
    public void move(@PathVariable Long id, @RequestParam String street) {
        customers.getReferenceById(id).getAddress().setStreet(street);
    }

    @DeleteMapping("/{id}")
    public void delete(@PathVariable Long id) {
        customers.deleteById(id);
    }
}
