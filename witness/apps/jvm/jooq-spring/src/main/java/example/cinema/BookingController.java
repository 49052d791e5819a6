package example.cinema;

import static example.cinema.db.Tables.*;
import static org.jooq.impl.DSL.sum;

import example.cinema.db.tables.Screening;
import example.cinema.db.tables.records.BookingRecord;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Transactional
public class BookingController {
    record Slot(Long film, Long hall, LocalDateTime startsAt, BigDecimal price) {}

    record Seats(Long screeningId, String email, Integer seats) {}

    private final DSLContext db;

    BookingController(DSLContext db) {
        this.db = db;
    }

    @PutMapping("/screenings")
    public int schedule(@RequestBody Slot slot) {
        return db.insertInto(SCREENING)
                .set(SCREENING.FILM_ID, slot.film())
                .set(SCREENING.HALL_ID, slot.hall())
                .set(SCREENING.STARTS_AT, slot.startsAt())
                .set(SCREENING.PRICE, slot.price())
                .onConflict(SCREENING.HALL_ID, SCREENING.STARTS_AT)
                .doUpdate()
                .set(SCREENING.PRICE, slot.price())
                .execute();
    }

    @GetMapping("/screenings")
    public List<String> titles() {
        return db.select(SCREENING.film().TITLE).from(SCREENING).fetchInto(String.class);
    }

    @GetMapping("/screenings/halls")
    public List<String> hallsInUse() {
        return db.selectDistinct(HALL.NAME).from(HALL).join(SCREENING).onKey().fetch(HALL.NAME);
    }

    @PostMapping("/bookings")
    public Long book(@RequestBody Seats seats) {
        BookingRecord booking = db.newRecord(BOOKING, seats);
        booking.store();
        return booking.getId();
    }

    @PutMapping("/bookings/{id}/seats")
    public void resize(@PathVariable Long id, @RequestParam int seats) {
        BookingRecord booking = db.newRecord(BOOKING);
        booking.setId(id);
        booking.setSeats(seats);
        booking.update();
    }

    @DeleteMapping("/bookings/{id}")
    public int cancel(@PathVariable Long id) {
        return db.selectFrom(BOOKING).where(BOOKING.ID.eq(id)).fetchSingle().delete();
    }

    @DeleteMapping("/screenings")
    public int dropUnsold() {
        return db.deleteFrom(SCREENING)
                .whereNotExists(db.selectOne().from(BOOKING).where(BOOKING.SCREENING_ID.eq(SCREENING.ID)))
                .execute();
    }

    @GetMapping("/takings")
    public Map<String, BigDecimal> takings() {
        Screening s = SCREENING.as("s");
        Field<BigDecimal> total = sum(s.PRICE.mul(BOOKING.SEATS)).as("total");
        return db.select(FILM.TITLE, total)
                .from(BOOKING)
                .join(s).on(s.ID.eq(BOOKING.SCREENING_ID))
                .join(FILM).on(FILM.ID.eq(s.FILM_ID))
                .where("booking.email like ?", "%.test")
                .groupBy(FILM.TITLE)
                .fetchMap(FILM.TITLE, total);
    }

    @GetMapping("/capacity")
    public Object capacity() {
        return db.fetchValue("select sum(seat_count) from hall");
    }
}
