package example.kitchen;

import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Column;

public record Cook(@Id Long id, String fullName, @Column("mail") String email) {
    Cook withEmail(String email) {
        return new Cook(id, fullName, email);
    }
}
