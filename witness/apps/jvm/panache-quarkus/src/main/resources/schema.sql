CREATE SEQUENCE bed_seq INCREMENT 50;
CREATE SEQUENCE plant_seq INCREMENT 50;
CREATE TABLE bed (id bigint PRIMARY KEY, name varchar(40) NOT NULL, square_metres integer NOT NULL);
CREATE TABLE plant (
    id bigint PRIMARY KEY,
    species varchar(80) NOT NULL,
    height integer NOT NULL,
    thirsty boolean NOT NULL,
    version integer NOT NULL,
    changedat timestamptz,
    bed_id bigint NOT NULL REFERENCES bed
);
CREATE TABLE harvests (
    id bigserial PRIMARY KEY,
    grams integer NOT NULL,
    picker varchar(80),
    plant_id bigint NOT NULL REFERENCES plant
);
