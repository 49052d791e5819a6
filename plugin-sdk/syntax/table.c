// A grammar's table has millions of cells, and stores most of its rows as lists that must be searched. Real code uses
// a few thousand of the cells again and again, so those are kept close together, for the processor's cache.

#include <stdlib.h>

#include "table.h"

static bool can_run(const grammar *g) {
  if (g->version != GRAMMAR_VERSION || (uint64_t)g->state_count * g->symbol_count > MOST_CELLS) return false;
  // A state without a lexer ends a comment that is made of several tokens, which would be taken for code.
  for (uint32_t state = 0; state < g->state_count; state++) {
    if (g->lex_modes[state].state == NO_LEX_STATE) return false;
  }
  return true;
}

void *cascade_new_table(const void *language) {
  const grammar *g = language;
  if (!can_run(g)) return NULL;
  table *t = calloc(1, sizeof *t);
  if (!t) abort();
  t->grammar = *g;
  return t;
}

uint16_t cascade_look_up_cell(const grammar *g, uint16_t state, uint16_t symbol) {
  if (state < g->states_in_table) return g->table[state * g->symbol_count + symbol];
  // A list counts its groups. Each is a value, a count, and the symbols that have that value.
  const uint16_t *list = g->lists + g->list_starts[state - g->states_in_table];
  for (uint16_t groups = *list++; groups > 0; groups--) {
    uint16_t value = *list++;
    for (uint16_t symbols = *list++; symbols > 0; symbols--) {
      if (*list++ == symbol) return value;
    }
  }
  return 0;
}
