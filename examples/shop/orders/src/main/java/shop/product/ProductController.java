package shop.product;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/products")
public class ProductController {
    private final ProductMapper products;

    public ProductController(ProductMapper products) {
        this.products = products;
    }

    @GetMapping
    public List<Product> all() {
        return products.all();
    }

    @PutMapping("/{id}/price")
    public void setPrice(@PathVariable long id, @RequestBody BigDecimal price) {
        products.setPrice(id, price);
    }
}
