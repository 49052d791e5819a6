package example.kitchen;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lombok.Getter;
import lombok.Setter;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.annotation.Transient;
import org.springframework.data.annotation.Version;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.MappedCollection;

@Getter
@Setter
public class Recipe {
    public record Timing(Integer prepare, Integer bake) {}

    @Id
    private Long id;
    private String title;
    private int servings;
    private boolean published;
    private AggregateReference<Cook, Long> cook;
    @Embedded.Nullable(prefix = "minutes_")
    private Timing timing;
    @MappedCollection(idColumn = "recipe_id", keyColumn = "position")
    private List<Step> steps = new ArrayList<>();
    private Set<Ingredient> ingredients = new HashSet<>();
    @Version
    private Long version;
    @CreatedDate
    private Instant createdAt;
    @LastModifiedDate
    private Instant updatedAt;
    @Transient
    private boolean favourite;
}
