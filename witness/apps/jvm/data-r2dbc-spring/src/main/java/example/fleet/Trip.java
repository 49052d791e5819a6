package example.fleet;

import org.springframework.data.annotation.Id;

public record Trip(@Id Long id, Long vehicleId, int distanceKm, String driver) {}
