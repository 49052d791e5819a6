package example.cinema;

import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/films")
public class FilmController {
    private final FilmRepository films;

    FilmController(FilmRepository films) {
        this.films = films;
    }

    @PostMapping
    public Long add(@RequestBody FilmRepository.Draft draft) {
        return films.add(draft);
    }

    @GetMapping
    public List<FilmRepository.Programme> programme(@RequestParam(required = false) Integer longest) {
        return films.programme(longest);
    }

    @GetMapping("/{id}")
    public Map<String, Object> show(@PathVariable Long id) {
        return films.find(id);
    }

    @PutMapping("/{id}/title")
    public void rename(@PathVariable Long id, @RequestParam String title) {
        films.rename(id, title);
    }

    @PutMapping("/{id}/rating")
    public void rate(@PathVariable Long id, @RequestParam String rating) {
        films.rate(id, rating);
    }

    @DeleteMapping("/{id}")
    public void retire(@PathVariable Long id) {
        films.retire(id);
    }
}
