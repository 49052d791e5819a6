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
  flat_node *nodes;
  uint32_t count;
  int status;
} flat_tree;

// The caller frees the nodes.
flat_tree cascade_flat_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth);

// Prepares a language for the direct parser, or returns NULL if that cannot run it. The table is never freed.
void *cascade_new_table(const void *language);

// A forest is the direct parser's memory, which serves one parse after another.
struct forest *cascade_forest_new(void);
void cascade_forest_free(struct forest *);

// The result is that of cascade_flat_parse, or else FLAT_DECLINED. Its nodes last until the forest's next parse.
flat_tree cascade_direct_parse(void *table, struct forest *, const char *text, uint32_t length);

void cascade_arena_install(void);
void cascade_arena_begin(void);
void cascade_arena_end(void);
