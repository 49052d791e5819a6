package example.library;

import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/books")
@RequiredArgsConstructor
public class BookController {
    private final BookMapper books;

    @PostMapping
    @Transactional
    public Long create(@RequestBody Book book) {
        books.insertSelective(book);
        books.insertSubjects(book.getId(), book.getSubjects());
        return book.getId();
    }

    @GetMapping("/{id}")
    public Book show(@PathVariable Long id) {
        return books.selectById(id);
    }

    @GetMapping
    public List<Book> search(
            @RequestParam(required = false) String title, @RequestParam(required = false) List<String> subjects) {
        return books.search(title, subjects);
    }

    @PatchMapping("/{id}")
    public int edit(@PathVariable Long id, @RequestBody Book changes) {
        changes.setId(id);
        return books.updateSelective(changes);
    }

    @PutMapping("/{id}/shelf")
    public int shelve(@PathVariable Long id, @RequestParam String shelf) {
        Book changes = new Book();
        changes.setId(id);
        changes.setShelf(shelf);
        return books.updateSelective(changes);
    }

    @DeleteMapping("/{id}")
    public int withdraw(@PathVariable Long id) {
        return books.withdraw(id);
    }
}
