// Copies the direct parser's subtrees into a flat tree, without those that the grammar hides.
//
// Children are linked from the last to the first. So the array is filled from its end, each node after its children,
// which leaves it in pre-order.

#include "direct.h"

typedef struct {
  const grammar *grammar;
  const subtree *subtrees;
  flat_node *nodes;
  // first is the position of the node that was written last.
  uint32_t first;
  bool too_deep;
} writer;

static uint8_t field_of(const grammar *g, uint16_t production, uint8_t child, uint8_t otherwise) {
  if (g->field_count == 0) return otherwise;
  field_range range = g->fields_of_production[production];
  for (const field_entry *entry = g->fields + range.first; range.count > 0; entry++, range.count--) {
    if (entry->child == child && !entry->is_inherited) return entry->field;
  }
  return otherwise;
}

static void write_node(writer *w, const subtree *tree, uint16_t symbol, uint8_t field, uint32_t depth);

// The children of a hidden subtree fill its field, unless they have their own.
static void write_children(writer *w, const subtree *parent, uint8_t parent_field, uint32_t depth) {
  const grammar *g = w->grammar;
  if (depth > MOST_DEPTH) {
    w->too_deep = true;
    return;
  }
  uint32_t next = parent->last_child;
  for (int position = parent->child_count - 1; position >= 0; position--) {
    const subtree *child = &w->subtrees[next];
    next = child->below;
    uint16_t alias = 0;
    uint8_t field = parent_field;
    if (parent->production != 0) {
      alias = g->aliases[parent->production * g->longest_production + position];
      field = field_of(g, parent->production, position, parent_field);
    }
    if (alias || g->traits[child->symbol].is_visible) {
      write_node(w, child, alias ? alias : child->symbol, field, depth);
    } else if (position > 0) {
      write_children(w, child, field, depth + 1);
    } else { // a list nests to the left as deep as it is long, so this case must not recurse
      parent = child;
      parent_field = field;
      next = child->last_child;
      position = child->child_count;
    }
  }
}

static inline void write_node(writer *w, const subtree *tree, uint16_t symbol, uint8_t field, uint32_t depth) {
  uint32_t after = w->first;
  if (tree->child_count > 0) write_children(w, tree, 0, depth + 1);
  w->nodes[--w->first] = (flat_node){
      .start = tree->start,
      .end = tree->end,
      .after = after,
      .kind = w->grammar->public_symbols[symbol],
      .field = field,
      .flags = w->grammar->traits[symbol].is_named ? FLAT_NAMED : 0,
  };
}

flat_tree cascade_forest_flatten(const grammar *g, const forest *f, uint32_t root) {
  writer w = {g, f->subtrees, f->nodes, f->count};
  write_node(&w, &f->subtrees[root], f->subtrees[root].symbol, 0, 0);
  if (w.too_deep) return (flat_tree){.status = FLAT_DECLINED};
  // Move the nodes to the start of the array, where each learns its parent.
  flat_tree out = {.nodes = w.nodes, .count = f->count - w.first};
  for (uint32_t at = 0, parent = 0; at < out.count; parent = at++) {
    flat_node node = w.nodes[w.first + at];
    while (parent > 0 && out.nodes[parent].after <= at) parent = out.nodes[parent].parent;
    node.after -= w.first;
    node.parent = parent;
    out.nodes[at] = node;
  }
  return out;
}
