package example.library;

import lombok.Data;

@Data
public class Author {
    private Long id;
    private String name;
}
