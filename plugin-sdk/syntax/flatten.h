#pragma once

#include <stdint.h>

enum { FLAT_NAMED = 1, FLAT_MISSING = 2, FLAT_HAS_ERROR = 4 };
enum { FLAT_OK, FLAT_TOO_DEEP, FLAT_TOO_HARD, FLAT_BAD_LANGUAGE, FLAT_DECLINED };

// Nodes are in pre-order, so a subtree is the range from its root to `after`.
typedef struct {
  uint32_t start, end, after, parent;
  uint16_t kind;
  uint8_t field, flags;
} flat_node;

typedef struct {
  flat_node *nodes; // the caller frees it
  uint32_t count;
  int status;
} flat_tree;

flat_tree cascade_flat_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth);

// Prepares a language for the direct parser, or returns NULL if that cannot run it. The table is never freed.
void *cascade_new_table(const void *language);

// The result is that of cascade_flat_parse, or else FLAT_DECLINED.
flat_tree cascade_direct_parse(void *table, const char *text, uint32_t length);

void cascade_arena_install(void);
void cascade_arena_begin(void);
void cascade_arena_end(void);
