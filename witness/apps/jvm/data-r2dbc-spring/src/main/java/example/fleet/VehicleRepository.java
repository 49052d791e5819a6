package example.fleet;

import org.springframework.data.r2dbc.repository.Modifying;
import org.springframework.data.r2dbc.repository.Query;
import org.springframework.data.r2dbc.repository.R2dbcRepository;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

public interface VehicleRepository extends R2dbcRepository<Vehicle, Long> {
    Flux<Vehicle> findByDepotOrderByMileageDesc(String depot);

    @Modifying
    @Query("update vehicles set depot = :to where depot = :from")
    Mono<Integer> relocate(String from, String to);
}
