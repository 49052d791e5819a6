// Holds the direct parser's stacks where a text can be read in several ways. Stacks that come to the same state are
// merged, and split again by the reduction that reaches below that place. Which reading wins depends on the order in
// which they are kept, so that order is tree-sitter's.

#include <stdlib.h>

#include "direct.h"

enum { MOST_CHILDREN = 24, FIRST_CAPACITY = 4096 };

static void *resize(void *memory, size_t bytes) {
  memory = realloc(memory, bytes);
  if (!memory) abort();
  return memory;
}

forest *cascade_forest_new(void) {
  forest *f = resize(NULL, sizeof *f);
  *f = (forest){0};
  return f;
}

void cascade_forest_free(forest *f) {
  free(f->subtrees);
  free(f->nodes);
  free(f->readings);
  free(f);
}

void cascade_forest_clear(forest *f, uint32_t most) {
  f->count = f->readings_count = 0;
  f->most = most;
  f->overflowed = false;
}

void cascade_forest_grow(forest *f) {
  f->capacity += f->capacity + FIRST_CAPACITY;
  f->subtrees = resize(f->subtrees, f->capacity * sizeof(subtree));
  f->nodes = resize(f->nodes, f->capacity * sizeof(flat_node));
}

static void set_readings(forest *f, uint32_t entry, readings all) {
  if (f->readings_count == f->readings_capacity) {
    f->readings_capacity += f->readings_capacity + FIRST_CAPACITY;
    f->readings = resize(f->readings, f->readings_capacity * sizeof(readings));
  }
  if (f->subtrees[entry].readings == 0) f->subtrees[entry].readings = ++f->readings_count;
  f->readings[f->subtrees[entry].readings - 1] = all;
}

static bool look_alike(const subtree *a, const subtree *b) {
  return a->symbol == b->symbol && a->start == b->start && a->end == b->end && a->child_count == b->child_count;
}

static void merge(forest *f, uint32_t into, uint32_t from, uint32_t depth);

// Adds a reading to an entry, unless one that it has can stand for it.
static void add_reading(forest *f, uint32_t entry, uint32_t added, uint32_t depth) {
  subtree *target = &f->subtrees[entry];
  const subtree *tree = &f->subtrees[added], *below = &f->subtrees[tree->below];
  if (tree->below == entry) return;
  int32_t precedence = below->stack_precedence + tree->precedence;
  readings all = readings_of(f, entry);
  uint32_t at = 0;
  for (; at < all.count; at++) {
    const subtree *known = &f->subtrees[all.subtrees[at]], *below_known = &f->subtrees[known->below];
    if (!look_alike(known, tree)) continue;
    if (below_known == below) {
      if (tree->precedence <= known->precedence) return;
      all.subtrees[at] = added;
      set_readings(f, entry, all);
      target->stack_precedence = precedence;
      return;
    }
    if (below_known->state == below->state && below_known->end == below->end) {
      merge(f, known->below, tree->below, depth + 1);
      break;
    }
  }
  if (at == MOST_READINGS) return;
  if (at == all.count) {
    all.subtrees[all.count++] = added;
    set_readings(f, entry, all);
  }
  if (precedence > target->stack_precedence) target->stack_precedence = precedence;
}

static void merge(forest *f, uint32_t into, uint32_t from, uint32_t depth) {
  if (depth > MOST_DEPTH) f->overflowed = true;
  readings added = readings_of(f, from);
  for (uint32_t i = 0; i < added.count && !f->overflowed; i++) add_reading(f, into, added.subtrees[i], depth);
}

void cascade_forest_merge(forest *f, uint32_t into, uint32_t from) { merge(f, into, from, 0); }

// Compares the top entries of two stacks in pre-order, by their symbols and then by their numbers of children.
static int compare(forest *f, uint32_t a, uint32_t b, uint32_t entries, uint32_t depth) {
  if (depth > MOST_DEPTH) f->overflowed = true;
  if (entries == 0 || a == b || f->overflowed) return 0;
  const subtree *x = &f->subtrees[a], *y = &f->subtrees[b];
  int order = compare(f, x->below, y->below, entries - 1, depth + 1);
  if (order == 0) order = x->symbol - y->symbol;
  if (order == 0) order = x->child_count - y->child_count;
  if (order == 0) order = compare(f, x->last_child, y->last_child, x->child_count, depth + 1);
  return order;
}

static int32_t precedence_of(const forest *f, uint32_t top, uint32_t entries) {
  int32_t sum = 0;
  for (; entries > 0; entries--, top = f->subtrees[top].below) sum += f->subtrees[top].precedence;
  return sum;
}

bool cascade_forest_prefers(forest *f, uint32_t first, uint32_t second, uint32_t entries) {
  int32_t lead = precedence_of(f, second, entries) - precedence_of(f, first, entries);
  return lead != 0 ? lead > 0 : compare(f, first, second, entries, 0) > 0;
}

// A path is one way down a merged stack: the subtrees that it has taken, and the entry that it has come to.
typedef struct {
  uint32_t taken[MOST_CHILDREN], base;
} path;

static uint32_t find_paths(forest *f, uint32_t top, uint32_t entries, path paths[MOST_PATHS]) {
  uint32_t count = 1;
  paths[0].base = top;
  for (uint32_t level = 0; level < entries; level++) {
    for (uint32_t i = 0, known = count; i < known; i++) {
      readings all = readings_of(f, paths[i].base);
      if (count + all.count - 1 > MOST_PATHS || level == MOST_CHILDREN) {
        f->overflowed = true;
        return 0;
      }
      for (uint32_t j = 0; j < all.count; j++) {
        path *way = &paths[j == 0 ? i : count++];
        *way = paths[i];
        way->taken[level] = all.subtrees[j];
        way->base = f->subtrees[all.subtrees[j]].below;
      }
    }
  }
  return count;
}

// Copies the subtrees of a path into a stack that has no other readings above its base.
static uint32_t straighten(forest *f, const path *way, uint32_t entries) {
  uint32_t top = way->base;
  while (entries > 0) {
    subtree copy = f->subtrees[way->taken[--entries]];
    copy.below = top;
    copy.readings = 0;
    top = add_subtree(f, copy);
  }
  return top;
}

uint32_t cascade_forest_split(forest *f, uint32_t top, uint32_t entries, uint32_t tops[MOST_PATHS]) {
  path paths[MOST_PATHS];
  uint32_t bases[MOST_PATHS], count = 0;
  for (uint32_t i = 0, found = find_paths(f, top, entries, paths); i < found; i++) {
    uint32_t stack = straighten(f, &paths[i], entries), at = 0;
    while (at < count && bases[at] != paths[i].base) at++;
    if (at == count) {
      bases[count++] = paths[i].base;
      tops[at] = stack;
    } else if (cascade_forest_prefers(f, tops[at], stack, entries)) {
      tops[at] = stack;
    }
  }
  return count;
}
