// The direct parser runs a grammar's own tables and lexers over a text that has no syntax error.
//
// Most of the time in tree-sitter's parser goes into being ready for errors and edits: counted references, costs, line
// numbers, and a tree that must be walked again to be copied. This is an LR parser with none of that. Where the table
// offers several actions it follows them all, each as a branch, until the text rules out all but one. It takes turns
// among the branches and merges them as tree-sitter does, so that an ambiguous text gets the same tree from both. The
// one difference is that comments, which tree-sitter counts as children, never break a tie between two readings here.
//
// At a syntax error, past any of its bounds, or if the grammar needs more than it provides, it declines the text.

#include <string.h>

#include "direct.h"

// Tree-sitter follows the best six branches after each round, and no more than eleven within one.
enum { KEPT_BRANCHES = 6, MOST_BRANCHES = 11 };
// This bounds memory, and ends a parse whose scanner finds empty tokens for ever. Real code takes about one a byte.
enum { MOST_SUBTREES_PER_BYTE = 4, SPARE_BYTES = 256 };

// A branch is a stack that has read the text up to an offset.
typedef struct {
  uint32_t top, offset;
  bool has_ended;
} branch;

typedef struct {
  table *table;
  lexer lexer;
  forest *forest;

  branch branches[MOST_BRANCHES];
  uint32_t branch_count;

  // The token that was read last, with the offset and the state that it was read for.
  token last_token;
  uint32_t last_offset;
  uint16_t last_state;

  // first_comment is where the first comment starts, since the root covers it.
  uint32_t first_comment;
  // root is zero until a branch has come to the end of the text.
  uint32_t root;
} parser;

static inline const subtree *top_of(const parser *p, branch b) { return &p->forest->subtrees[b.top]; }

// This is tree-sitter's rule for when a token that one state has read may serve another.
static bool can_reuse_token(const parser *p, uint16_t state) {
  const grammar *g = &p->table->grammar;
  token t = p->last_token;
  const action *list = actions_for(p->table, state, t.symbol);
  lex_mode mode = g->lex_modes[state], last_mode = g->lex_modes[p->last_state];
  bool same_mode = mode.state == last_mode.state && mode.scanner_state == last_mode.scanner_state;
  bool may_be_keyword = t.symbol == g->word_symbol && (t.is_keyword || state != p->last_state);
  if (list->header.count > 0 && same_mode && !may_be_keyword) return true;
  if (t.start == t.end && t.symbol != END_SYMBOL) return false;
  return mode.scanner_state == 0 && list->header.token_is_reusable;
}

static inline bool read_token(parser *p, branch b) {
  uint16_t state = top_of(p, b)->state;
  if (b.offset == p->last_offset && can_reuse_token(p, state)) return true;
  if (!cascade_lexer_read(&p->lexer, b.offset, state, &p->last_token)) return false;
  p->last_offset = b.offset;
  p->last_state = state;
  return true;
}

// Comments stay off the stack, since the tree leaves them out.
static inline void shift(parser *p, branch *b, token t, const action *a) {
  if (a->shift.is_extra) {
    if (t.start < p->first_comment) p->first_comment = t.start;
    if (t.end == b->offset) p->lexer.unsupported = true; // an empty comment might be found for ever
  } else {
    subtree *leaf = next_subtree(p->forest);
    *leaf = (subtree){
        .start = t.start,
        .end = t.end,
        .below = b->top,
        .stack_precedence = top_of(p, *b)->stack_precedence,
        .symbol = t.symbol,
        .state = a->shift.state,
    };
    b->top = p->forest->count++;
  }
  b->offset = t.end;
}

// Returns the entry that a reduction leaves on top, or zero if its children have several readings.
static inline uint32_t reduce_plainly(parser *p, branch b, const action *a) {
  subtree *parent = next_subtree(p->forest);
  const subtree *all = p->forest->subtrees;
  uint32_t start = b.offset, below = b.top;
  int32_t precedence = a->reduce.precedence;
  for (int i = 0; i < a->reduce.child_count; i++) {
    const subtree *child = &all[below];
    if (child->readings) return 0;
    start = child->start;
    precedence += child->precedence;
    below = child->below;
  }
  uint16_t state = table_cell(p->table, all[below].state, a->reduce.symbol);
  *parent = (subtree){
      .start = start,
      .end = a->reduce.child_count > 0 ? all[b.top].end : b.offset,
      .below = below,
      .last_child = b.top,
      .precedence = precedence,
      .stack_precedence = all[below].stack_precedence + precedence,
      .symbol = a->reduce.symbol,
      .production = a->reduce.production,
      .state = state,
      .child_count = a->reduce.child_count,
  };
  return p->forest->count++;
}

// Reports whether a branch has come to the same place as another, which then stands for both.
static bool merge(parser *p, branch into, branch from) {
  if (into.has_ended || into.offset != from.offset || top_of(p, into)->state != top_of(p, from)->state) return false;
  cascade_forest_merge(p->forest, into.top, from.top);
  return true;
}

static void add_branch(parser *p, const branch *origin, uint32_t top) {
  branch added = {top, origin->offset};
  if (p->branch_count == MOST_BRANCHES) return;
  for (const branch *other = p->branches; other < p->branches + p->branch_count; other++) {
    if (other != origin && merge(p, *other, added)) return;
  }
  p->branches[p->branch_count++] = added;
}

static void remove_branch(parser *p, branch *b) {
  p->branch_count--;
  memmove(b, b + 1, (p->branches + p->branch_count - b) * sizeof(branch));
}

// Adds a branch for each outcome of a reduction, and returns the first that is new, if any is.
static branch *reduce(parser *p, const branch *b, const action *a) {
  uint32_t before = p->branch_count;
  uint32_t top = reduce_plainly(p, *b, a);
  if (top != 0) {
    add_branch(p, b, top);
  } else {
    uint32_t tops[MOST_PATHS];
    uint32_t count = cascade_forest_split(p->forest, b->top, a->reduce.child_count, tops);
    for (uint32_t i = 0; i < count; i++) add_branch(p, b, reduce_plainly(p, (branch){tops[i], b->offset}, a));
  }
  return p->branch_count > before ? &p->branches[before] : NULL;
}

static void accept(parser *p, branch *b, token end) {
  b->offset = end.end;
  readings all = readings_of(p->forest, b->top);
  for (uint32_t i = 0; i < all.count; i++) {
    if (p->root != 0 && !cascade_forest_prefers(p->forest, p->root, all.subtrees[i], 1)) continue;
    subtree root = p->forest->subtrees[all.subtrees[i]];
    if (root.child_count == 0) root.start = end.start;
    if (p->first_comment < root.start) root.start = p->first_comment;
    root.end = end.end;
    p->root = add_subtree(p->forest, root);
  }
}

// Returns how many actions of a list count. A repetition, which comes last, serves only to parse again after an edit.
static inline uint32_t count_actions(const action *list) {
  const action *last = list + list->header.count;
  return list->header.count - (last > list && last->type == SHIFT && last->shift.is_repetition);
}

// Makes the reductions that leave a lone branch no choice, which are nearly all. Returns the actions that follow them.
static inline const action *reduce_alone(parser *p, branch *b, uint16_t symbol) {
  for (;;) {
    const action *list = actions_for(p->table, top_of(p, *b)->state, symbol);
    if (p->branch_count > 1 || count_actions(list) != 1 || list[1].type != REDUCE) return list;
    uint32_t top = reduce_plainly(p, *b, &list[1]);
    if (top == 0 || is_past_bounds(p->forest)) return list;
    b->top = top;
  }
}

// Moves a branch past its next token, and reports whether it goes on.
static inline bool advance(parser *p, branch *b) {
  if (!read_token(p, *b)) return false;
  token t = p->last_token;
  uint16_t word = p->table->grammar.word_symbol;
  while (!is_past_bounds(p->forest) && !p->lexer.unsupported) {
    const action *list = reduce_alone(p, b, t.symbol);
    branch *reduced = NULL;
    for (const action *a = list + 1, *end = a + count_actions(list); a < end; a++) {
      if (a->type == SHIFT) {
        shift(p, b, t, a);
        return true;
      }
      if (a->type != REDUCE) {
        if (a->type == ACCEPT) accept(p, b, t);
        return false;
      }
      branch *added = reduce(p, b, a);
      if (added) reduced = added;
    }
    if (reduced) {
      *b = *reduced;
      remove_branch(p, reduced);
    } else if (t.is_keyword && t.symbol != word) {
      t.symbol = word;
    } else {
      return false;
    }
  }
  return false;
}

// Moves a branch ahead of the earlier ones of lower precedence, and reports whether it is still needed.
static bool rank(parser *p, branch *b) {
  if (b->has_ended) return false;
  int32_t precedence = top_of(p, *b)->stack_precedence;
  for (branch *earlier = p->branches; earlier < b; earlier++) {
    if (merge(p, *earlier, *b)) return false;
    if (precedence > top_of(p, *earlier)->stack_precedence) {
      branch overtaken = *earlier;
      *earlier = *b;
      *b = overtaken;
    }
  }
  return true;
}

static inline void condense(parser *p) {
  for (branch *b = p->branches; b < p->branches + p->branch_count;) {
    if (rank(p, b)) {
      b++;
    } else {
      remove_branch(p, b);
    }
  }
  if (p->branch_count > KEPT_BRANCHES) p->branch_count = KEPT_BRANCHES;
}

// In each round the first branch gets further than any has been, and the others catch up.
static void run(parser *p) {
  p->branches[p->branch_count++].top = add_subtree(p->forest, (subtree){.state = START_STATE});
  for (uint32_t furthest = 0; p->branch_count > 0; condense(p)) {
    for (branch *b = p->branches; b < p->branches + p->branch_count; b++) {
      uint32_t goal = furthest + (b == p->branches);
      do {
        b->has_ended = !advance(p, b);
      } while (!b->has_ended && b->offset < goal);
      if (b->offset > furthest) furthest = b->offset;
    }
  }
}

flat_tree cascade_direct_parse(void *language_table, forest *f, const char *text, uint32_t length) {
  parser p = {.table = language_table, .forest = f, .last_offset = UINT32_MAX, .first_comment = UINT32_MAX};
  cascade_forest_clear(f, MOST_SUBTREES_PER_BYTE * (length + SPARE_BYTES));
  cascade_lexer_open(&p.lexer, p.table, text, length);
  run(&p);
  cascade_lexer_close(&p.lexer);
  if (p.root == 0 || is_past_bounds(f) || p.lexer.unsupported) return (flat_tree){.status = FLAT_DECLINED};
  return cascade_forest_flatten(&p.table->grammar, f, p.root);
}
