CREATE TABLE api_key (token varchar(40) PRIMARY KEY, revoked boolean NOT NULL);
CREATE TABLE customer (
    id bigserial PRIMARY KEY,
    full_name varchar(80) NOT NULL,
    email varchar(80) NOT NULL,
    home_street varchar(80),
    postal_code varchar(10),
    created_at timestamptz,
    updated_at timestamptz
);
CREATE TABLE customer_phone (customer_id bigint NOT NULL REFERENCES customer, number varchar(20) NOT NULL);
CREATE TABLE category (id bigint PRIMARY KEY, title varchar(80) NOT NULL);
CREATE TABLE label (id bigint PRIMARY KEY, caption varchar(80) NOT NULL);
CREATE TABLE product (
    id bigserial PRIMARY KEY,
    name varchar(80) NOT NULL,
    price numeric(10, 2) NOT NULL,
    stock integer NOT NULL,
    version integer NOT NULL,
    category_id bigint REFERENCES category,
    deleted boolean NOT NULL DEFAULT false
);
CREATE TABLE product_label (
    product_id bigint NOT NULL REFERENCES product,
    label_id bigint NOT NULL REFERENCES label,
    PRIMARY KEY (product_id, label_id)
);
CREATE TABLE review (id bigserial PRIMARY KEY, product_id bigint NOT NULL REFERENCES product, stars integer);
CREATE TABLE payment (id bigserial PRIMARY KEY, amount numeric(10, 2) NOT NULL);
CREATE TABLE card_payment (id bigint PRIMARY KEY REFERENCES payment, last_digits varchar(4));
CREATE TABLE bank_payment (id bigint PRIMARY KEY REFERENCES payment, iban varchar(34));
CREATE TABLE orders (
    id bigserial PRIMARY KEY,
    status varchar(10) NOT NULL,
    note varchar(200),
    version integer NOT NULL,
    customer_id bigint NOT NULL REFERENCES customer,
    payment_id bigint REFERENCES payment,
    created_at timestamptz,
    updated_at timestamptz
);
CREATE TABLE order_line (
    id bigserial PRIMARY KEY,
    order_id bigint NOT NULL REFERENCES orders,
    product_id bigint NOT NULL REFERENCES product,
    quantity integer NOT NULL,
    unit_price numeric(10, 2) NOT NULL
);
