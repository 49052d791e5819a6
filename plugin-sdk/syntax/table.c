// A grammar stores most of its states as lists, to be small, and the parser searches
// one at every step. Spelling them all out as rows of a table takes a few milliseconds.

#include <stdlib.h>
#include <string.h>

#include "flatten.h"
#include "grammar.h"

const void *cascade_with_full_table(const void *language) {
  const grammar *given = language;
  if (given->version != GRAMMAR_VERSION) return language;
  size_t width = given->symbol_count;
  grammar *full = malloc(sizeof *full);
  uint16_t *table = calloc(given->state_count * width, sizeof *table);
  if (!full || !table) abort();

  memcpy(table, given->table, given->states_in_table * width * sizeof *table);
  for (uint32_t state = given->states_in_table; state < given->state_count; state++) {
    // A list counts its groups. Each is a value, a count, and the symbols that have that value.
    const uint16_t *list = given->lists + given->list_starts[state - given->states_in_table];
    for (uint16_t groups = *list++; groups > 0; groups--) {
      uint16_t value = *list++;
      for (uint16_t symbols = *list++; symbols > 0; symbols--) table[state * width + *list++] = value;
    }
  }
  *full = *given;
  full->table = table;
  full->states_in_table = given->state_count;
  return full;
}
