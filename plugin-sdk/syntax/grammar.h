// The layout of a grammar that tree-sitter has generated for version 14 of its interface.

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GRAMMAR_VERSION = 14, END_SYMBOL = 0, START_STATE = 1, NO_LEX_STATE = UINT16_MAX };

// What a grammar's lexers and its scanner read the text through.
typedef struct reader {
  int32_t lookahead;
  uint16_t found_symbol;
  void (*advance)(struct reader *, bool skip);
  void (*mark_end)(struct reader *);
  uint32_t (*column)(struct reader *);
  bool (*is_at_start)(const struct reader *);
  bool (*is_at_end)(const struct reader *);
  void (*log)(const struct reader *, const char *format, ...);
} reader;

enum { SHIFT, REDUCE, ACCEPT };

// A list of actions is a header, followed by as many actions as that counts.
typedef union {
  struct { uint8_t count; bool token_is_reusable; } header;
  uint8_t type;
  struct { uint8_t type; uint16_t state; bool is_extra, is_repetition; } shift;
  struct { uint8_t type, child_count; uint16_t symbol; int16_t precedence; uint16_t production; } reduce;
} action;

typedef struct { uint16_t state, scanner_state; } lex_mode;
typedef struct { uint16_t first, count; } field_range;
typedef struct { uint16_t field; uint8_t child; bool is_inherited; } field_entry;
typedef struct { bool is_visible, is_named, is_supertype; } symbol_traits;

enum { SCANNER_STATE_BYTES = 1024 };

typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, scanner_token_count;
  uint32_t state_count, states_in_table, production_count, field_count;
  uint16_t longest_production;
  // For a state and a token the table gives a place in actions, and for any other symbol the next state.
  const uint16_t *table, *lists;
  const uint32_t *list_starts;
  const action *actions;
  const void *symbol_names, *field_names;
  const field_range *fields_of_production;
  const field_entry *fields;
  const symbol_traits *traits;
  const uint16_t *public_symbols, *alias_map, *aliases;
  const lex_mode *lex_modes;
  bool (*lex)(reader *, uint16_t lex_state);
  bool (*lex_keyword)(reader *, uint16_t lex_state);
  uint16_t word_symbol;
  // The scanner is the hand-written lexer for tokens that no pattern describes.
  struct {
    const bool *wanted_tokens;
    const uint16_t *symbols;
    void *(*create)(void);
    void (*destroy)(void *);
    bool (*scan)(void *, reader *, const bool *wanted);
    unsigned (*save)(void *, char *buffer);
    void (*restore)(void *, const char *buffer, unsigned length);
  } scanner;
  const void *primary_states;
} grammar;
