package example.cinema;

import static example.cinema.db.Tables.FILM;
import static example.cinema.db.Tables.SCREENING;
import static org.jooq.impl.DSL.multiset;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.select;

import example.cinema.db.tables.records.FilmRecord;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Records;
import org.springframework.stereotype.Repository;

@Repository
public class FilmRepository {
    public record Draft(String title, Integer minutes) {}

    public record Programme(String title, List<LocalDateTime> times) {}

    private static final Condition SHOWN = FILM.RETIRED.isFalse();

    private final DSLContext db;

    FilmRepository(DSLContext db) {
        this.db = db;
    }

    public Long add(Draft draft) {
        return db.insertInto(FILM, FILM.TITLE, FILM.MINUTES)
                .values(draft.title(), draft.minutes())
                .returningResult(FILM.ID)
                .fetchSingle()
                .value1();
    }

    public Map<String, Object> find(Long id) {
        return db.selectFrom(FILM).where(FILM.ID.eq(id)).fetchSingleMap();
    }

    public List<Programme> programme(Integer longest) {
        Condition fits = noCondition();
        if (longest != null) {
            fits = fits.and(FILM.MINUTES.le(longest));
        }
        Field<List<LocalDateTime>> times = multiset(
                        select(SCREENING.STARTS_AT).from(SCREENING).where(SCREENING.FILM_ID.eq(FILM.ID)))
                .convertFrom(rows -> rows.map(row -> row.value1()));
        return db.select(FILM.TITLE, times).from(FILM).where(SHOWN, fits).fetch(Records.mapping(Programme::new));
    }

    public void rename(Long id, String title) {
        FilmRecord film = db.fetchSingle(FILM, FILM.ID.eq(id));
        film.setTitle(title);
        film.store();
    }

    public void rate(Long id, String rating) {
        db.update(FILM).set(FILM.AGE_RATING, rating).where(FILM.ID.eq(id)).execute();
    }

    public void retire(Long id) {
        db.update(FILM).set(FILM.RETIRED, true).where(FILM.ID.eq(id)).execute();
    }
}
