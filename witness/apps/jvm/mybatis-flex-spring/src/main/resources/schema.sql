CREATE TABLE teacher (id bigint AUTO_INCREMENT PRIMARY KEY, full_name varchar(80) NOT NULL);
CREATE TABLE student (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    full_name varchar(80) NOT NULL,
    credits int NOT NULL DEFAULT 0
);
CREATE TABLE course (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    title varchar(200) NOT NULL,
    seat_limit int NOT NULL,
    room varchar(10),
    syllabus text,
    teacher_id bigint,
    version int NOT NULL DEFAULT 0,
    deleted tinyint NOT NULL DEFAULT 0,
    updated_at datetime(6)
);
CREATE TABLE enrolment (course_id bigint NOT NULL, student_id bigint NOT NULL, PRIMARY KEY (course_id, student_id));
