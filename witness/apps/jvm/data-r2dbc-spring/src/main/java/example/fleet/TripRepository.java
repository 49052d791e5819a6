package example.fleet;

import org.springframework.data.r2dbc.repository.Query;
import org.springframework.data.r2dbc.repository.R2dbcRepository;
import reactor.core.publisher.Mono;

public interface TripRepository extends R2dbcRepository<Trip, Long> {
    @Query("select sum(distance_km) from trip where driver = :driver")
    Mono<Long> distanceOf(String driver);

    Mono<Void> deleteByVehicleId(Long vehicleId);
}
