package example.shop;

import jakarta.persistence.EntityManager;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaUpdate;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/products")
@RequiredArgsConstructor
@Transactional
public class ProductController {
    private final ProductRepository products;
    private final EntityManager entityManager;

    record Draft(String name, BigDecimal price, Long category) {}

    @PostMapping
    public Long create(@RequestBody Draft draft) {
        Product product = new Product();
        product.setName(draft.name());
        product.setPrice(draft.price());
        product.setCategory(entityManager.getReference(Category.class, draft.category()));
        entityManager.persist(product);
        return product.getId();
    }

    @GetMapping
    public List<String> search(@RequestParam String category) {
        Specification<Product> inCategory = (root, query, builder) ->
                builder.equal(root.join("category").get("title"), category);
        return products.findAll(inCategory, PageRequest.of(0, 1, Sort.by("price"))).map(Product::getName).toList();
    }

    @GetMapping("/{id}/labels")
    public List<String> labels(@PathVariable Long id) {
        return products.findWithLabelsById(id).orElseThrow().getLabels().stream().map(Label::getCaption).toList();
    }

    @PostMapping("/{id}/labels/{label}")
    public void label(@PathVariable Long id, @PathVariable Long label) {
        products.findById(id).orElseThrow().getLabels().add(entityManager.find(Label.class, label));
    }

    @PatchMapping("/{id}")
    public void rename(@PathVariable Long id, @RequestParam String name) {
        products.findById(id).ifPresent(product -> product.setName(name));
    }

    @PostMapping("/reprice")
    public int reprice(@RequestParam Long category, @RequestParam BigDecimal factor) {
        return products.reprice(category, factor);
    }

    @PostMapping("/restock")
    public int restock(@RequestParam int stock) {
        CriteriaBuilder builder = entityManager.getCriteriaBuilder();
        CriteriaUpdate<Product> update = builder.createCriteriaUpdate(Product.class);
        Root<Product> product = update.from(Product.class);
        update.set("stock", stock).where(builder.lessThan(product.get("stock"), stock));
        return entityManager.createQuery(update).executeUpdate();
    }

    @DeleteMapping("/{id}")
    public void delete(@PathVariable Long id) {
        products.deleteById(id);
    }
}
