package example.garden;

import io.quarkus.hibernate.orm.panache.PanacheRepository;
import io.quarkus.panache.common.Parameters;
import io.quarkus.panache.common.Sort;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

@ApplicationScoped
public class HarvestRepository implements PanacheRepository<Harvest> {
    public List<Harvest> of(String species) {
        return list("plant.species = :species", Sort.by("grams"), Parameters.with("species", species));
    }

    public long deleteLighterThan(int grams) {
        return delete("grams < ?1", grams);
    }
}
