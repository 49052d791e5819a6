CREATE TABLE film (
    id bigserial PRIMARY KEY,
    title varchar(200) NOT NULL,
    minutes integer NOT NULL,
    "age rating" varchar(5),
    retired boolean NOT NULL DEFAULT false
);
CREATE TABLE hall (id bigserial PRIMARY KEY, name varchar(40) NOT NULL, seat_count integer NOT NULL);
CREATE TABLE screening (
    id bigserial PRIMARY KEY,
    film_id bigint NOT NULL REFERENCES film,
    hall_id bigint NOT NULL REFERENCES hall,
    starts_at timestamp NOT NULL,
    price numeric(6, 2) NOT NULL,
    UNIQUE (hall_id, starts_at)
);
CREATE TABLE booking (
    id bigserial PRIMARY KEY,
    screening_id bigint NOT NULL REFERENCES screening,
    email varchar(80) NOT NULL,
    seats integer NOT NULL
);
