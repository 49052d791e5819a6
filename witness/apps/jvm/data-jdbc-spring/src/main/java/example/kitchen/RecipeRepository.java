package example.kitchen;

import java.util.List;
import org.springframework.data.jdbc.repository.query.Modifying;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.repository.ListCrudRepository;

public interface RecipeRepository extends ListCrudRepository<Recipe, Long> {
    List<Recipe> findByPublishedTrueAndServingsGreaterThanOrderByTitle(int servings);

    long countByTimingBakeLessThan(int minutes);

    @Query("select r.* from app_recipe r join app_cook c on c.id = r.cook where c.mail = :email")
    List<Recipe> writtenBy(String email);

    @Modifying
    @Query("update app_recipe set published = true where id = :id")
    boolean publish(Long id);
}
