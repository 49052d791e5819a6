package example.shop;

import org.springframework.data.jpa.repository.JpaRepository;

public interface ApiKeyRepository extends JpaRepository<ApiKey, String> {
    boolean existsByTokenAndRevokedFalse(String token);
}
