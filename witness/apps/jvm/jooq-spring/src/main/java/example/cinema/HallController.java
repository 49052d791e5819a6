package example.cinema;

import example.cinema.db.tables.daos.HallDao;
import example.cinema.db.tables.pojos.Hall;
import java.util.List;
import org.jooq.DSLContext;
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
@RequestMapping("/halls")
public class HallController {
    private final HallDao halls;

    HallController(DSLContext db) {
        halls = new HallDao(db.configuration());
    }

    @PostMapping
    public void add(@RequestBody Hall hall) {
        halls.insert(hall);
    }

    @GetMapping
    public List<Hall> named(@RequestParam String name) {
        return halls.fetchByName(name);
    }

    @PutMapping
    public void replace(@RequestBody Hall hall) {
        halls.update(hall);
    }

    @DeleteMapping("/{id}")
    public void delete(@PathVariable Long id) {
        halls.deleteById(id);
    }
}
