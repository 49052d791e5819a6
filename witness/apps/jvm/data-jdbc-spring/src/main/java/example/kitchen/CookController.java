package example.kitchen;

import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/cooks")
@RequiredArgsConstructor
public class CookController {
    private final CookRepository cooks;
    private final JdbcAggregateTemplate template;

    @PostMapping
    public Cook join(@RequestParam String name, @RequestParam String email) {
        if (cooks.existsByEmail(email)) {
            throw new IllegalArgumentException("taken");
        }
        return template.insert(new Cook(null, name, email));
    }

    @GetMapping
    public List<Cook> all() {
        return cooks.findAll();
    }

    @PutMapping("/{id}/email")
    public Cook changeEmail(@PathVariable Long id, @RequestParam String email) {
        return cooks.save(cooks.findById(id).orElseThrow().withEmail(email));
    }
}
