CREATE TABLE client (secret varchar(40) PRIMARY KEY, name varchar(80) NOT NULL);
CREATE TABLE vehicles (
    id bigserial PRIMARY KEY,
    plate_no varchar(10) NOT NULL,
    depot varchar(40) NOT NULL,
    mileage integer NOT NULL,
    version bigint NOT NULL,
    updated_at timestamptz
);
CREATE TABLE trip (
    id bigserial PRIMARY KEY,
    vehicle_id bigint NOT NULL REFERENCES vehicles,
    distance_km integer NOT NULL,
    driver varchar(80) NOT NULL
);
