package example.garden;

import io.quarkus.hibernate.orm.panache.PanacheEntity;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.Version;
import java.time.Instant;
import org.hibernate.annotations.UpdateTimestamp;

@Entity
@NamedQuery(name = "Plant.taller", query = "from Plant where height > ?1")
public class Plant extends PanacheEntity {
    public String species;
    public int height;
    public boolean thirsty;
    @Version
    public int version;
    @UpdateTimestamp
    public Instant changedAt;
    @ManyToOne(fetch = FetchType.LAZY)
    public Bed bed;
}
