package example.kitchen;

import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.jdbc.core.simple.JdbcClient;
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
@RequestMapping("/recipes")
@RequiredArgsConstructor
public class RecipeController {
    private final RecipeRepository recipes;
    private final JdbcClient jdbc;

    record Draft(String title, int servings, Long cook, Recipe.Timing timing, List<Step> steps,
            Set<Ingredient> ingredients) {}

    @PostMapping
    public Long create(@RequestBody Draft draft) {
        Recipe recipe = new Recipe();
        recipe.setTitle(draft.title());
        recipe.setServings(draft.servings());
        recipe.setCook(AggregateReference.to(draft.cook()));
        recipe.setTiming(draft.timing());
        recipe.setSteps(draft.steps());
        recipe.setIngredients(draft.ingredients());
        return recipes.save(recipe).getId();
    }

    @GetMapping("/{id}")
    public Recipe show(@PathVariable Long id) {
        return recipes.findById(id).orElseThrow();
    }

    @GetMapping
    public List<Recipe> feeding(@RequestParam int people) {
        return recipes.findByPublishedTrueAndServingsGreaterThanOrderByTitle(people);
    }

    @GetMapping("/quick")
    public long quick() {
        return recipes.countByTimingBakeLessThan(30);
    }

    @GetMapping("/by")
    public List<Recipe> writtenBy(@RequestParam String email) {
        return recipes.writtenBy(email);
    }

    @GetMapping("/pantry")
    public List<String> pantry() {
        return jdbc.sql("select distinct name from app_ingredient where grams > ?").param(0).query(String.class).list();
    }

    @PutMapping("/{id}/title")
    public void rename(@PathVariable Long id, @RequestParam String title) {
        Recipe recipe = recipes.findById(id).orElseThrow();
        recipe.setTitle(title);
        recipes.save(recipe);
    }

    @PostMapping("/{id}/steps")
    public void addStep(@PathVariable Long id, @RequestBody Step step) {
        Recipe recipe = recipes.findById(id).orElseThrow();
        recipe.getSteps().add(step);
        recipes.save(recipe);
    }

    @PostMapping("/{id}/publish")
    public boolean publish(@PathVariable Long id) {
        return recipes.publish(id);
    }

    @DeleteMapping("/{id}")
    public void delete(@PathVariable Long id) {
        recipes.deleteById(id);
    }
}
