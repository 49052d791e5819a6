// Tree-sitter makes millions of small allocations, and its Go binding sends each
// one back into Go. Here a parse draws from blocks of its own thread, and drops
// them all at once instead of freeing the tree node by node.

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "flatten.h"

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

enum { STEP = 16, SMALL = 512, CLASSES = 96, BLOCK = 120 << 10, MOST_SPARE = 16 };

typedef struct block {
  struct block *previous;
  size_t bytes;
} block;

// A chunk starts with its size class. Nothing that tree-sitter allocates needs
// more than the eight-byte alignment that this leaves.
typedef struct chunk {
  size_t class;
  struct chunk *next_free;
} chunk;

static _Thread_local struct {
  bool active;
  block *blocks;
  char *next, *limit;
  chunk *free[CLASSES];
} arena;

// Blocks kept for the thread's next parse. musl hands a freed block back to the
// kernel at once, and each of its pages would then fault again.
static _Thread_local struct {
  block *blocks;
  int count;
} spare;

static size_t class_of(size_t bytes) {
  if (bytes <= SMALL) return (bytes + STEP - 1) / STEP;
  return SMALL / STEP + 64 - __builtin_clzll(bytes - 1);
}

static size_t class_bytes(size_t class) {
  return class <= SMALL / STEP ? class * STEP : (size_t)1 << (class - SMALL / STEP);
}

static char *new_block(size_t bytes) {
  block *b = spare.blocks;
  if (b && bytes == BLOCK) {
    spare.blocks = b->previous;
    spare.count--;
  } else {
    b = malloc(sizeof(block) + bytes);
    if (!b) abort();
    b->bytes = bytes;
  }
  b->previous = arena.blocks;
  arena.blocks = b;
  return (char *)(b + 1);
}

static chunk *carve(size_t bytes) {
  if (bytes > BLOCK / 4) return (chunk *)new_block(bytes);
  if (bytes > (size_t)(arena.limit - arena.next)) {
    arena.next = new_block(BLOCK);
    arena.limit = arena.next + BLOCK;
  }
  arena.next += bytes;
  return (chunk *)(arena.next - bytes);
}

static chunk *chunk_of(void *memory) { return (chunk *)((size_t *)memory - 1); }

static void *arena_malloc(size_t bytes) {
  if (!arena.active) return malloc(bytes);
  size_t class = class_of(bytes + sizeof(size_t));
  chunk *c = arena.free[class];
  if (c) {
    arena.free[class] = c->next_free;
  } else {
    c = carve(class_bytes(class));
    c->class = class;
  }
  return &c->next_free;
}

static void arena_free(void *memory) {
  if (!arena.active) {
    free(memory);
  } else if (memory) {
    chunk *c = chunk_of(memory);
    c->next_free = arena.free[c->class];
    arena.free[c->class] = c;
  }
}

static void *arena_calloc(size_t count, size_t size) {
  if (!arena.active) return calloc(count, size);
  return memset(arena_malloc(count * size), 0, count * size);
}

static void *arena_realloc(void *memory, size_t bytes) {
  if (!arena.active) return realloc(memory, bytes);
  if (!memory) return arena_malloc(bytes);
  size_t held = class_bytes(chunk_of(memory)->class) - sizeof(size_t);
  if (bytes <= held) return memory;
  void *grown = memcpy(arena_malloc(bytes), memory, held);
  arena_free(memory);
  return grown;
}

void cascade_arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void cascade_arena_begin(void) { arena.active = true; }

void cascade_arena_end(void) {
  for (block *b = arena.blocks, *previous; b; b = previous) {
    previous = b->previous;
    if (b->bytes == BLOCK && spare.count < MOST_SPARE) {
      b->previous = spare.blocks;
      spare.blocks = b;
      spare.count++;
    } else {
      free(b);
    }
  }
  memset(&arena, 0, sizeof arena);
}
