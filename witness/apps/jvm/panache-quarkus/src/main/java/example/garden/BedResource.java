package example.garden;

import io.quarkus.panache.common.Sort;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;

@Path("/beds")
@Transactional
public class BedResource {
    public record Draft(String name, int area, List<String> species) {}

    @POST
    public Long create(Draft draft) {
        Bed bed = new Bed();
        bed.name = draft.name();
        bed.area = draft.area();
        for (String species : draft.species()) {
            Plant plant = new Plant();
            plant.species = species;
            plant.bed = bed;
            bed.plants.add(plant);
        }
        bed.persist();
        return bed.id;
    }

    @GET
    public List<String> names() {
        return Bed.<Bed>listAll(Sort.by("area")).stream().map(bed -> bed.name).toList();
    }

    @GET
    @Path("/{name}/plants")
    public List<String> plants(@PathParam("name") String name) {
        return Bed.named(name).plants.stream().map(plant -> plant.species).toList();
    }

    @DELETE
    @Path("/{id}")
    public boolean delete(@PathParam("id") Long id) {
        return Bed.deleteById(id);
    }
}
