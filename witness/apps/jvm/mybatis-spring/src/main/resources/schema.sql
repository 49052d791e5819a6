CREATE TABLE staff (badge varchar(20) PRIMARY KEY, name varchar(80), active tinyint NOT NULL);
CREATE TABLE policy (id int PRIMARY KEY, loan_days int NOT NULL);
CREATE TABLE author (id bigint AUTO_INCREMENT PRIMARY KEY, name varchar(80) NOT NULL, born year);
CREATE TABLE book (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    title varchar(200) NOT NULL,
    isbn varchar(13),
    copies int NOT NULL DEFAULT 1,
    shelf varchar(10),
    author_id bigint,
    version int NOT NULL DEFAULT 0,
    withdrawn tinyint NOT NULL DEFAULT 0,
    updated_at datetime(6)
);
CREATE TABLE book_subject (book_id bigint NOT NULL, subject varchar(40) NOT NULL, PRIMARY KEY (book_id, subject));
CREATE TABLE member (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    name varchar(80) NOT NULL,
    email varchar(80) NOT NULL UNIQUE,
    fines decimal(8, 2) NOT NULL
);
CREATE TABLE loan (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    book_id bigint NOT NULL,
    member_id bigint NOT NULL,
    due_on date NOT NULL,
    returned_on date,
    FOREIGN KEY (member_id) REFERENCES member (id) ON DELETE CASCADE
);
