// What the parts of the direct parser share. See direct.c.

#pragma once

#include "flatten.h"
#include "table.h"

// This bounds recursion. A tree that goes deeper is left to tree-sitter.
enum { MOST_DEPTH = 600 };

typedef struct {
  uint32_t start, end;
  uint16_t symbol;
  // is_keyword is set for a word that starts like a keyword, whichever of the two it was taken for.
  bool is_keyword;
} token;

typedef struct {
  reader reader; // comes first, so that the grammar's calls lead back to the lexer
  table *table;
  void *scanner;
  const uint8_t *text;
  // The lookahead character lies between at and next.
  uint32_t length, at, next;
  uint32_t token_start, token_end;
  // unsupported is set once the grammar has used something that only tree-sitter's own parser provides.
  bool unsupported;
} lexer;

void cascade_lexer_open(lexer *, table *, const char *text, uint32_t length);
void cascade_lexer_close(lexer *);
// Reads the token that follows an offset, and reports whether there is one that the parser's state may take.
bool cascade_lexer_read(lexer *, uint32_t offset, uint16_t state, token *);

// A subtree is also an entry of the parser's stack. So stacks share their lower parts, and the children of a subtree
// are simply the entries that were on top when it was made. Entries are named by their places in a forest.
typedef struct {
  uint32_t start, end;
  uint32_t below, last_child;
  // These sum the grammar's dynamic precedences: in the subtree, and in the best stack that ends with this entry.
  int32_t precedence, stack_precedence;
  // readings is zero until stacks are merged at this entry. Then it names all the subtrees that may stand here.
  uint32_t readings;
  uint16_t symbol, production, state;
  uint8_t child_count;
} subtree;

enum { MOST_READINGS = 8 };

typedef struct {
  uint32_t count, subtrees[MOST_READINGS];
} readings;

typedef struct forest {
  // The first subtree is the bottom of every stack.
  subtree *subtrees;
  uint32_t count, capacity, most;
  // There is room for as many nodes as subtrees.
  flat_node *nodes;
  readings *readings;
  uint32_t readings_count, readings_capacity;
  // overflowed is set once any other bound than most has been passed.
  bool overflowed;
} forest;

static inline bool is_past_bounds(const forest *f) { return f->overflowed || f->count > f->most; }

// Empties the forest for a parse that may make so many subtrees.
void cascade_forest_clear(forest *, uint32_t most);
void cascade_forest_grow(forest *);

// Returns the place of the next subtree. It may move all the others.
static inline subtree *next_subtree(forest *f) {
  if (f->count == f->capacity) cascade_forest_grow(f);
  return &f->subtrees[f->count];
}

static inline uint32_t add_subtree(forest *f, subtree tree) {
  *next_subtree(f) = tree;
  return f->count++;
}

static inline readings readings_of(const forest *f, uint32_t entry) {
  uint32_t merged = f->subtrees[entry].readings;
  return merged ? f->readings[merged - 1] : (readings){entry != 0, {entry}};
}

// Makes the stacks that end with one entry end with another, which has the same state.
void cascade_forest_merge(forest *, uint32_t into, uint32_t from);

enum { MOST_PATHS = 64 };

// Finds each entry that lies so many below top, and the best way down to it. For each it adds to tops a stack that
// goes only that way, and it returns how many there are.
uint32_t cascade_forest_split(forest *, uint32_t top, uint32_t entries, uint32_t tops[MOST_PATHS]);

// Reports whether the top entries of the second stack are a better reading than those of the first.
bool cascade_forest_prefers(forest *, uint32_t first, uint32_t second, uint32_t entries);

flat_tree cascade_forest_flatten(const grammar *, const forest *, uint32_t root);
