CREATE TABLE users (
    id serial PRIMARY KEY,
    name varchar(80) NOT NULL,
    api_token varchar(40) NOT NULL,
    karma integer NOT NULL DEFAULT 0
);
CREATE TABLE topics (
    id serial PRIMARY KEY,
    title varchar(200) NOT NULL,
    locked boolean NOT NULL DEFAULT false,
    author_id integer NOT NULL REFERENCES users
);
CREATE TABLE posts (
    id serial PRIMARY KEY,
    body text NOT NULL,
    topic_id integer NOT NULL REFERENCES topics ON DELETE CASCADE
);
CREATE TABLE tags (id serial PRIMARY KEY, label varchar(20) NOT NULL);
CREATE TABLE topic_tags (
    topic_id integer NOT NULL REFERENCES topics ON DELETE CASCADE,
    tag_id integer NOT NULL REFERENCES tags,
    PRIMARY KEY (topic_id, tag_id)
);
CREATE TABLE settings (name varchar(40) PRIMARY KEY, content text NOT NULL);
