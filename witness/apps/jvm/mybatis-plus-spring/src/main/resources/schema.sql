CREATE TABLE hd_agent (
    id bigint PRIMARY KEY,
    tenant_id bigint NOT NULL,
    display_name varchar(80) NOT NULL,
    token varchar(40) NOT NULL
);
CREATE TABLE hd_ticket (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    tenant_id bigint NOT NULL,
    subject varchar(200) NOT NULL,
    body_text text,
    status varchar(10) NOT NULL,
    priority int NOT NULL DEFAULT 0,
    agent_id bigint,
    views int NOT NULL DEFAULT 0,
    version int NOT NULL DEFAULT 0,
    deleted tinyint NOT NULL DEFAULT 0,
    create_time datetime(6),
    update_time datetime(6)
);
CREATE TABLE hd_ticket_reply (
    id bigint AUTO_INCREMENT PRIMARY KEY,
    tenant_id bigint NOT NULL,
    ticket_id bigint NOT NULL,
    message text NOT NULL,
    create_time datetime(6),
    update_time datetime(6)
);
