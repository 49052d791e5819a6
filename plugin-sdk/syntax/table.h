// A grammar, with the cells of its table that were used lately. See table.c.

#pragma once

#include <stdatomic.h>

#include "grammar.h"

enum { RECENT_CELLS = 1 << 15, MOST_CELLS = RECENT_CELLS * (UINT16_MAX - 1) };

typedef struct {
  grammar grammar;
  // Each word holds which of the cells that share it is there, above that cell's value. So threads need no lock.
  _Atomic uint32_t recent[RECENT_CELLS];
} table;

uint16_t cascade_look_up_cell(const grammar *, uint16_t state, uint16_t symbol);

static inline uint16_t table_cell(table *t, uint16_t state, uint16_t symbol) {
  uint32_t cell = state * t->grammar.symbol_count + symbol, tag = cell / RECENT_CELLS + 1;
  _Atomic uint32_t *place = &t->recent[cell % RECENT_CELLS];
  uint32_t word = atomic_load_explicit(place, memory_order_relaxed);
  if (word >> 16 != tag) {
    word = tag << 16 | cascade_look_up_cell(&t->grammar, state, symbol);
    atomic_store_explicit(place, word, memory_order_relaxed);
  }
  return (uint16_t)word;
}

static inline const action *actions_for(table *t, uint16_t state, uint16_t token) {
  return &t->grammar.actions[table_cell(t, state, token)];
}
