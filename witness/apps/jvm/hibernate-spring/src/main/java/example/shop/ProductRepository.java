package example.shop;

import java.math.BigDecimal;
import java.util.Optional;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

public interface ProductRepository extends JpaRepository<Product, Long>, JpaSpecificationExecutor<Product> {
    @EntityGraph(attributePaths = "labels")
    Optional<Product> findWithLabelsById(Long id);

    @Modifying
    @Query("update Product p set p.price = p.price * :factor where p.category.id = :category")
    int reprice(Long category, BigDecimal factor);
}
