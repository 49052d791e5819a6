package example.garden;

import io.quarkus.panache.common.Page;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.List;

@Path("/plants")
@Transactional
public class PlantResource {
    public record Size(String species, int height) {}

    @Inject
    HarvestRepository harvests;

    @PUT
    @Path("/{id}/height")
    public void measure(@PathParam("id") Long id, @QueryParam("cm") int height) {
        Plant plant = Plant.findById(id);
        plant.height = height;
    }

    @GET
    @Path("/sizes")
    public List<Size> sizes() {
        return Plant.find("thirsty", false).project(Size.class).page(Page.ofSize(10)).list();
    }

    @GET
    @Path("/tall")
    public int tall() {
        return Plant.list("#Plant.taller", 10).size();
    }

    @GET
    @Path("/thirsty")
    public long thirsty() {
        return Plant.count("thirsty = true and bed.area > ?1", 1);
    }

    @POST
    @Path("/drought")
    public int drought() {
        return Plant.update("thirsty = true where height < ?1", 100);
    }

    @POST
    @Path("/{id}/harvests")
    public void pick(@PathParam("id") Long id, @QueryParam("grams") int grams, @QueryParam("by") String picker) {
        Harvest harvest = new Harvest();
        harvest.plant = Plant.findById(id);
        harvest.grams = grams;
        harvest.picker = picker;
        harvests.persist(harvest);
    }

    @GET
    @Path("/harvests")
    public List<Integer> weights(@QueryParam("species") String species) {
        return harvests.of(species).stream().map(harvest -> harvest.grams).toList();
    }

    @DELETE
    @Path("/harvests")
    public long discard(@QueryParam("under") int grams) {
        return harvests.deleteLighterThan(grams);
    }
}
