package example.kitchen;

public record Ingredient(String name, int grams) {}
