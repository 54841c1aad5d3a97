/* Every allocation of the library goes through the host's allocator, by way of these. */
#ifndef MRW_BASE_MEMORY_H
#define MRW_BASE_MEMORY_H

#include <marrow/base.h>

#define MRW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MRW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MRW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Fills in malloc and free if the host set neither function. Fails if it set only one. */
bool mrw_allocator_resolve(mrw_allocator *allocator, mrw_error *error);

/* These return NULL on failure, which includes a size that overflows. */
void *mrw_allocate(const mrw_allocator *allocator, size_t count, size_t size, mrw_error *error);
void *mrw_allocate_zeroed(const mrw_allocator *allocator, size_t count, size_t size,
                          mrw_error *error);

/* Moves the first `used` items to a new block of `count`. On failure `items` is untouched. */
void *mrw_reallocate(const mrw_allocator *allocator, void *items, size_t used, size_t count,
                     size_t size, mrw_error *error);

/* Returns an array with room for `needed` items, which is `items` itself while it has room. */
void *mrw_reserve(const mrw_allocator *allocator, void *items, uint32_t *capacity, uint32_t needed,
                  size_t size, mrw_error *error);

void mrw_release(const mrw_allocator *allocator, void *memory);

#endif
