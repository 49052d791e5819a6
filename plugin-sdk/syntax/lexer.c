// Runs a grammar's lexers over a text in memory. Unlike tree-sitter's reader, this one counts no lines or columns.

#include <stddef.h>

#include "direct.h"

enum { BYTE_ORDER_MARK = 0xFEFF, NOT_UTF8 = -1 };
static const uint32_t UNMARKED = UINT32_MAX;

// Decodes the character of several bytes that the lexer is at. A byte that starts none stands for itself alone.
static void decode(lexer *l) {
  static const int32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const uint8_t *bytes = l->text + l->at;
  uint32_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
  l->reader.lookahead = NOT_UTF8;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || size > l->length - l->at) return;
  int32_t code = bytes[0] & (0x7F >> size);
  for (uint32_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < least[size] || code > 0x10FFFF || is_surrogate) return;
  l->reader.lookahead = code;
  l->next = l->at + size;
}

static inline void move_to(lexer *l, uint32_t offset) {
  l->at = l->next = offset;
  if (offset == l->length) {
    l->reader.lookahead = 0;
    return;
  }
  l->reader.lookahead = l->text[l->next++];
  if (l->reader.lookahead >= 0x80) decode(l);
}

static void advance(reader *r, bool skip) {
  lexer *l = (lexer *)r;
  if (skip) l->token_start = l->next;
  move_to(l, l->next);
}

static void mark_end(reader *r) { ((lexer *)r)->token_end = ((lexer *)r)->at; }

static uint32_t column(reader *r) {
  ((lexer *)r)->unsupported = true;
  return 0;
}

static bool is_at_end(const reader *r) { return ((const lexer *)r)->at == ((const lexer *)r)->length; }

static bool is_at_start(const reader *r) { return ((const lexer *)r)->at == 0 && !is_at_end(r); }

static void log_nothing(const reader *r, const char *format, ...) {}

void cascade_lexer_open(lexer *l, table *t, const char *text, uint32_t length) {
  const grammar *g = &t->grammar;
  *l = (lexer){
      .reader = {0, 0, advance, mark_end, column, is_at_start, is_at_end, log_nothing},
      .table = t,
      .scanner = g->scanner.create ? g->scanner.create() : NULL,
      .text = (const uint8_t *)text,
      .length = length,
  };
}

void cascade_lexer_close(lexer *l) {
  if (l->scanner) l->table->grammar.scanner.destroy(l->scanner);
}

static inline void start_token(lexer *l, uint32_t offset) {
  l->token_start = offset;
  l->token_end = UNMARKED;
  l->reader.found_symbol = END_SYMBOL;
  move_to(l, offset);
  if (offset == 0 && l->reader.lookahead == BYTE_ORDER_MARK) advance(&l->reader, true);
}

static inline token finish_token(const lexer *l) {
  uint32_t end = l->token_end == UNMARKED ? l->at : l->token_end;
  return (token){l->token_start < end ? l->token_start : end, end, l->reader.found_symbol};
}

static bool scan(lexer *l, uint32_t offset, uint16_t scanner_state, token *found) {
  const grammar *g = &l->table->grammar;
  start_token(l, offset);
  g->scanner.restore(l->scanner, NULL, 0);
  if (!g->scanner.scan(l->scanner, &l->reader, g->scanner.wanted_tokens + scanner_state * g->scanner_token_count)) {
    return false;
  }
  char state[SCANNER_STATE_BYTES];
  if (g->scanner.save(l->scanner, state) > 0) l->unsupported = true;
  *found = finish_token(l);
  found->symbol = g->scanner.symbols[found->symbol];
  return true;
}

// A word is a keyword only in a state that has a use for the keyword.
static void recognise_keyword(lexer *l, uint16_t state, token *word) {
  start_token(l, word->start);
  word->is_keyword = l->table->grammar.lex_keyword(&l->reader, 0);
  if (word->is_keyword && l->token_end == word->end && table_cell(l->table, state, l->reader.found_symbol)) {
    word->symbol = l->reader.found_symbol;
  }
}

bool cascade_lexer_read(lexer *l, uint32_t offset, uint16_t state, token *found) {
  const grammar *g = &l->table->grammar;
  lex_mode mode = g->lex_modes[state];
  if (mode.scanner_state != 0 && scan(l, offset, mode.scanner_state, found)) return true;
  start_token(l, offset);
  if (!g->lex(&l->reader, mode.state)) return false;
  *found = finish_token(l);
  if (found->symbol == g->word_symbol && found->symbol != END_SYMBOL) recognise_keyword(l, state, found);
  return true;
}
