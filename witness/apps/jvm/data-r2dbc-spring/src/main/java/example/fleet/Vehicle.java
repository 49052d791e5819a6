package example.fleet;

import java.time.Instant;
import lombok.Data;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.annotation.Version;
import org.springframework.data.relational.core.mapping.Column;
import org.springframework.data.relational.core.mapping.Table;

@Data
@Table("vehicles")
public class Vehicle {
    @Id
    private Long id;
    @Column("plate_no")
    private String plate;
    private String depot;
    private int mileage;
    @Version
    private Long version;
    @LastModifiedDate
    private Instant updatedAt;
}
