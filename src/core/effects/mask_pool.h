/* The targets that silhouettes are drawn into, kept from view to view within a budget. */
#ifndef MRW_EFFECTS_MASK_POOL_H
#define MRW_EFFECTS_MASK_POOL_H

#include "core/effects/steps.h"
#include "core/gpu/canvas.h"

/* Zeroed is empty. */
typedef struct mrw_mask_pool {
    mrw_canvas *idle; /* with room for those that are lent out */
    uint32_t idle_count, lent_count, capacity;

    /* For copying a multisampled mask. */
    mrw_program copier;
    mrw_error failure;
    mrw_blank_array triangle;
} mrw_mask_pool;

/* A mask of at least this size, with whatever its last user left in it. */
bool mrw_mask_pool_borrow(mrw_mask_pool *pool, mrw_device *device, mrw_rectangle area,
                          uint32_t samples, mrw_canvas *mask, mrw_error *error);

/* Zeroes `mask`. A zeroed one is ignored. */
void mrw_mask_pool_return(mrw_mask_pool *pool, mrw_canvas *mask);

/* Copies the corner of `from` to `place` in `to`, which has the same samples and is clear. */
bool mrw_mask_pool_copy(mrw_mask_pool *pool, mrw_device *device, const mrw_canvas *from,
                        const mrw_canvas *to, mrw_rectangle place, bool reversed_depth,
                        mrw_error *error);

/* The program that such a copy may need. */
bool mrw_mask_pool_compile(mrw_mask_pool *pool, mrw_device *device, mrw_error *error);

uint64_t mrw_mask_pool_pixels(const mrw_mask_pool *pool);
void mrw_mask_pool_trim(mrw_mask_pool *pool, mrw_device *device, uint64_t pixels);

/* Every mask must have been returned. */
void mrw_mask_pool_release(mrw_mask_pool *pool, mrw_device *device);

#endif
