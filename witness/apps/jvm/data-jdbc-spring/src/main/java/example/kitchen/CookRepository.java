package example.kitchen;

import org.springframework.data.repository.ListCrudRepository;

public interface CookRepository extends ListCrudRepository<Cook, Long> {
    boolean existsByEmail(String email);
}
