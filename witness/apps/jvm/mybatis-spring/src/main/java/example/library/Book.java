package example.library;

import java.util.List;
import lombok.Data;

@Data
public class Book {
    private Long id;
    private String title;
    private String isbn;
    private Integer copies;
    private String shelf;
    private Integer version;
    private Long authorId;
    private Author author;
    private List<String> subjects;
}
