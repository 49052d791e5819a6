CREATE TABLE app_cook (id bigserial PRIMARY KEY, full_name varchar(80) NOT NULL, mail varchar(80) NOT NULL);
CREATE TABLE app_recipe (
    id bigserial PRIMARY KEY,
    title varchar(200) NOT NULL,
    servings integer NOT NULL,
    published boolean NOT NULL,
    cook bigint NOT NULL REFERENCES app_cook,
    minutes_prepare integer,
    minutes_bake integer,
    version bigint NOT NULL,
    created_at timestamptz,
    updated_at timestamptz
);
CREATE TABLE recipe_step (
    recipe_id bigint NOT NULL REFERENCES app_recipe,
    position integer NOT NULL,
    instruction text NOT NULL,
    PRIMARY KEY (recipe_id, position)
);
CREATE TABLE app_ingredient (
    app_recipe bigint NOT NULL REFERENCES app_recipe,
    name varchar(80) NOT NULL,
    grams integer NOT NULL
);
