package example.fleet;

import static org.springframework.data.relational.core.query.Criteria.where;
import static org.springframework.data.relational.core.query.Query.query;

import lombok.RequiredArgsConstructor;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.relational.core.query.Update;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/vehicles")
@RequiredArgsConstructor
public class VehicleController {
    private final VehicleRepository vehicles;
    private final TripRepository trips;
    private final R2dbcEntityTemplate template;

    @PostMapping
    public Mono<Vehicle> add(@RequestBody Vehicle vehicle) {
        return vehicles.save(vehicle);
    }

    @GetMapping
    public Flux<Vehicle> at(@RequestParam String depot) {
        return vehicles.findByDepotOrderByMileageDesc(depot);
    }

    @GetMapping("/worn")
    public Mono<Long> worn() {
        return template.count(query(where("mileage").greaterThan(100)), Vehicle.class);
    }

    @PostMapping("/relocate")
    public Mono<Integer> relocate(@RequestParam String from, @RequestParam String to) {
        return vehicles.relocate(from, to);
    }

    @PutMapping("/{id}/plate")
    public Mono<Long> replate(@PathVariable Long id, @RequestParam String plate) {
        return template.update(Vehicle.class).matching(query(where("id").is(id))).apply(Update.update("plate", plate));
    }

    @PostMapping("/{id}/trips")
    @Transactional
    public Mono<Trip> drive(@PathVariable Long id, @RequestParam int km, @RequestParam String driver) {
        return vehicles.findById(id)
                .doOnNext(vehicle -> vehicle.setMileage(vehicle.getMileage() + km))
                .flatMap(vehicles::save)
                .flatMap(vehicle -> template.insert(new Trip(null, vehicle.getId(), km, driver)));
    }

    @GetMapping("/{id}/trips")
    public Flux<Trip> tripsOf(@PathVariable Long id) {
        return template.select(Trip.class).matching(query(where("vehicleId").is(id))).all();
    }

    @GetMapping("/distance")
    public Mono<Long> distance(@RequestParam String driver) {
        return trips.distanceOf(driver);
    }

    @DeleteMapping("/{id}")
    public Mono<Void> scrap(@PathVariable Long id) {
        return trips.deleteByVehicleId(id).then(vehicles.deleteById(id));
    }
}
