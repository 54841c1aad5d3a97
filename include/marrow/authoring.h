/* Aids for making materials: the stock images, and a model's UV layout and edge wear as images.
 * None of it needs a GL context.
 *
 * Threads: calls that take a renderer belong to its thread. The rest may be called from any thread
 * that may use the allocator, so an editor can bake in the background. */
#ifndef MARROW_AUTHORING_H
#define MARROW_AUTHORING_H

#include <marrow/model.h>

MRW_BEGIN_DECLARATIONS

/* Material documents name these images without supplying them. Marrow generates its own, which are
 * opaque, square and the same on every platform, and draws them where the game folder has none. */
#define MRW_STOCK_IMAGE_SIDE 512u
#define MRW_STOCK_IMAGE_BYTES ((size_t)MRW_STOCK_IMAGE_SIDE * MRW_STOCK_IMAGE_SIDE * 4)

/* Such as "materials/masks/wear/blotches.png", or NULL past the last. */
MRW_API const char *mrw_stock_image_path(uint32_t index);

/* The index of the image at this path, ignoring ASCII case, or -1. */
MRW_API int32_t mrw_stock_image_find(const char *path);

/* Writes MRW_STOCK_IMAGE_BYTES of RGBA, top row first. `allocator`, which may be NULL, lends
 * working memory for the length of the call. */
MRW_API bool mrw_stock_image_generate(uint32_t index, uint8_t *rgba, const mrw_allocator *allocator,
                                      mrw_error *error);

/* Like mrw_model_decode_texture, but in the file's own colours, with no gamma and no team colours.
 * A masked texture's holes are transparent black. */
MRW_API bool mrw_model_export_texture(const mrw_renderer *renderer, mrw_model_id model,
                                      uint32_t index, uint8_t *rgba, mrw_error *error);

/* A model's triangles as they lie on its textures: those of every submodel, under one skin family.
 * It is a copy, which may outlive the model and the renderer, and never changes. */
typedef struct mrw_unwrap mrw_unwrap;

/* Fails for a skin family that the model lacks, or with its draw_error. */
MRW_API mrw_unwrap *mrw_unwrap_create(const mrw_renderer *renderer, mrw_model_id model,
                                      uint32_t skin, mrw_error *error);

/* NULL is ignored. */
MRW_API void mrw_unwrap_destroy(mrw_unwrap *unwrap);

/* 0 for a texture that the skin family does not use, or that the model does not have. */
MRW_API uint32_t mrw_unwrap_get_triangle_count(const mrw_unwrap *unwrap, uint32_t texture);

#define MRW_MIN_UNWRAP_SIDE 64u
#define MRW_MAX_UNWRAP_SIDE 2048u

typedef enum mrw_unwrap_content {
    /* Each triangle's sides in opaque white, on transparent black. */
    MRW_UNWRAP_WIREFRAME,
    /* A wear map: opaque grey, dark where the model is convex and light where it is hollow. */
    MRW_UNWRAP_EDGES
} mrw_unwrap_content;

typedef struct mrw_unwrap_image_desc {
    mrw_unwrap_content content;
    uint32_t texture;
    /* In pixels; 0 means the texture's own. The image has the texture's proportions, and then each
     * side is held between the two limits above. */
    uint32_t longer_side;
    float scratches; /* 0 to 1: how deeply fine scratches are cut into MRW_UNWRAP_EDGES */
} mrw_unwrap_image_desc;

/* RGBA, top row first. */
typedef struct mrw_unwrap_image {
    uint8_t *rgba;
    uint32_t width, height;
} mrw_unwrap_image;

MRW_API mrw_unwrap_image *mrw_unwrap_draw_sized(const mrw_unwrap *unwrap,
                                                const mrw_unwrap_image_desc *desc, size_t desc_size,
                                                mrw_error *error);

/* What leaves one side of the image comes in at the other, as the texture repeats. Triangles that
 * would cover it absurdly often are MRW_ERROR_LIMIT. */
static inline mrw_unwrap_image *mrw_unwrap_draw(const mrw_unwrap *unwrap,
                                                const mrw_unwrap_image_desc *desc, mrw_error *error)
{
    return mrw_unwrap_draw_sized(unwrap, desc, sizeof *desc, error);
}

/* Call it before the unwrap is destroyed. A NULL image is ignored. */
MRW_API void mrw_unwrap_release_image(const mrw_unwrap *unwrap, mrw_unwrap_image *image);

MRW_END_DECLARATIONS

#endif
