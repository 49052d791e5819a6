package example.kitchen;

import org.springframework.data.relational.core.mapping.Table;

@Table("recipe_step")
public record Step(String instruction) {}
