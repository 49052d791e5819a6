// Parses a file with tree-sitter's own parser and copies its tree into one array, in a single call from Go.

#include <stdlib.h>

#include "flatten.h"
#include "treesitter.h"

typedef struct {
  const char *text;
  uint32_t length;
  int64_t checks_left;
} job;

static const char *read_text(void *payload, uint32_t offset, ts_point position, uint32_t *length) {
  job *j = payload;
  *length = offset < j->length ? j->length - offset : 0;
  return *length ? j->text + offset : "";
}

// Work is counted rather than timed, so that every machine gives up on the same files.
static bool out_of_work(ts_progress *progress) { return --((job *)progress->payload)->checks_left < 0; }

static uint8_t flags_of(ts_node node, bool tree_has_error) {
  uint8_t flags = ts_node_is_named(node) ? FLAT_NAMED : 0;
  if (tree_has_error) {
    if (ts_node_is_missing(node)) flags |= FLAT_MISSING;
    if (ts_node_has_error(node)) flags |= FLAT_HAS_ERROR;
  }
  return flags;
}

static flat_tree flatten(ts_node root, uint32_t max_depth) {
  flat_tree out = {.nodes = malloc(sizeof(flat_node) * (ts_node_descendant_count(root) + 1))};
  if (!out.nodes) abort();
  bool has_error = ts_node_has_error(root);
  ts_cursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, depth = 0;
  for (;;) {
    ts_node node = ts_tree_cursor_current_node(&cursor);
    bool comment = depth > 0 && ts_node_is_extra(node) && !ts_node_is_error(node);
    if (!comment) {
      uint32_t index = out.count++;
      out.nodes[index] = (flat_node){
          .start = ts_node_start_byte(node), .end = ts_node_end_byte(node), .after = out.count, .parent = parent,
          .kind = ts_node_symbol(node), .field = ts_tree_cursor_current_field_id(&cursor), .flags = flags_of(node, has_error)};
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        if (++depth > max_depth) {
          out.status = FLAT_TOO_DEEP;
          return out;
        }
        parent = index;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return out;
      out.nodes[parent].after = out.count;
      parent = out.nodes[parent].parent;
      depth--;
    }
  }
}

flat_tree cascade_flat_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth) {
  // The parser checks in once in a hundred steps, and real code takes under one step a byte.
  job j = {text, length, 10000 + length / 8};
  flat_tree out = {.status = FLAT_BAD_LANGUAGE};
  cascade_arena_begin();
  void *parser = ts_parser_new();
  if (ts_parser_set_language(parser, language)) {
    void *tree = ts_parser_parse_with_options(parser, NULL, (ts_input){&j, read_text}, (ts_options){&j, out_of_work});
    out = tree ? flatten(ts_tree_root_node(tree), max_depth) : (flat_tree){.status = FLAT_TOO_HARD};
  }
  ts_parser_delete(parser); // a grammar's scanner keeps memory outside the arena
  cascade_arena_end();
  return out;
}
