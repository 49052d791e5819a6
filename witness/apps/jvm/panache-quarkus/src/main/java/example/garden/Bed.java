package example.garden;

import io.quarkus.hibernate.orm.panache.PanacheEntity;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

@Entity
public class Bed extends PanacheEntity {
    public String name;
    @Column(name = "square_metres")
    public int area;
    @OneToMany(mappedBy = "bed", cascade = CascadeType.ALL, orphanRemoval = true)
    public List<Plant> plants = new ArrayList<>();

    public static Bed named(String name) {
        return find("name", name).firstResult();
    }
}
