// The part of tree-sitter's C interface that this package uses. The code is linked
// in by go-tree-sitter, whose own header lies in another module, out of cgo's reach.

#include <stdbool.h>
#include <stdint.h>

typedef struct { uint32_t row, column; } ts_point;
typedef struct { uint32_t opaque[4]; const void *pointers[2]; } ts_node;
typedef struct { const void *pointers[2]; uint32_t opaque[3]; } ts_cursor;
typedef struct { void *payload; uint32_t offset; bool has_error; } ts_progress;
typedef struct { void *payload; bool (*should_stop)(ts_progress *); } ts_options;
typedef struct {
  void *payload;
  const char *(*read)(void *payload, uint32_t offset, ts_point position, uint32_t *length);
  int encoding; // zero is UTF-8
  void *decode;
} ts_input;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void *ts_parser_parse_with_options(void *parser, const void *old_tree, ts_input input, ts_options options);

ts_node ts_tree_root_node(const void *tree);
uint32_t ts_node_descendant_count(ts_node node);
uint32_t ts_node_start_byte(ts_node node);
uint32_t ts_node_end_byte(ts_node node);
uint16_t ts_node_symbol(ts_node node);
bool ts_node_is_named(ts_node node);
bool ts_node_is_extra(ts_node node);
bool ts_node_is_error(ts_node node);
bool ts_node_is_missing(ts_node node);
bool ts_node_has_error(ts_node node);

ts_cursor ts_tree_cursor_new(ts_node node);
ts_node ts_tree_cursor_current_node(const ts_cursor *cursor);
uint16_t ts_tree_cursor_current_field_id(const ts_cursor *cursor);
bool ts_tree_cursor_goto_first_child(ts_cursor *cursor);
bool ts_tree_cursor_goto_next_sibling(ts_cursor *cursor);
bool ts_tree_cursor_goto_parent(ts_cursor *cursor);
