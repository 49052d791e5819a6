CREATE TABLE account (
    id bigserial PRIMARY KEY,
    holder varchar(80) NOT NULL,
    currency char(3) NOT NULL,
    balance numeric(12, 2) NOT NULL,
    closed_at timestamptz
);
CREATE TABLE posting (
    id bigserial PRIMARY KEY,
    account_id bigint NOT NULL REFERENCES account,
    amount numeric(12, 2) NOT NULL,
    posted_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE account_tag (account_id bigint NOT NULL REFERENCES account, tag varchar(20) NOT NULL);
