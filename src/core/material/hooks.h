/* Every call from the core to an add-on. They are declared here, since materials are the first
 * part of the core to make one. */
#ifndef MRW_MATERIAL_HOOKS_H
#define MRW_MATERIAL_HOOKS_H

#include "core/io/image.h"

#include <marrow/bindings.h>

typedef struct mrw_material mrw_material;
typedef struct mrw_skin_search mrw_skin_search;

typedef enum mrw_event {
    MRW_EVENT_CONNECTION_CHANGED,
    MRW_EVENT_LOCKED,       /* within one connection: see mrw_is_locked */
    MRW_EVENT_MAP_CHANGED,  /* also at a disconnect */
    MRW_EVENT_GPU_RELEASED, /* delete every GL object, through mrw_device_delete */
    MRW_EVENT_SHUT_DOWN     /* one that gives materials must release them all, and detach */
} mrw_event;

/* The material that an entity has on one texture. The add-on that gives it owns both pointers. */
typedef struct mrw_entity_material {
    uint64_t texture_key;
    mrw_material *material; /* gives the program and the images */
    const float *values;    /* in place of the material's */
} mrw_entity_material;

/* The hooks of an add-on that keeps state, which each gets as `addon`. It is a constant. Only the
 * first must be set. */
typedef struct mrw_hooks {
    /* It may detach or destroy its own add-on. */
    void (*notify)(void *addon, mrw_event event);
    /* Gives an entity materials above its model's document: at most one for each texture. Returns
     * how many. It is asked anew for each draw and after each file callback, and reads no file. Of
     * a renderer's add-ons, only one may have it. */
    uint32_t (*find_bound)(void *addon, uint32_t entity,
                           mrw_entity_material found[MRW_MAX_BOUND_TEXTURES]);
    /* Gives a texture of one document a material, or NULL. It comes before all else, unless the
     * renderer is locked. Only the newest add-on for that document is asked. */
    mrw_material *(*find_edited)(const void *addon, uint64_t texture_key);
} mrw_hooks;

/* A link in a renderer's list of such add-ons. It is the start of the add-on's state. */
typedef struct mrw_listener {
    const mrw_hooks *hooks;
    struct mrw_listener *next;
    uint64_t document_key; /* for find_edited: mrw_name_key of the document's path */
} mrw_listener;

/* The hooks that need no state. The image cache has a copy. Any may be NULL. */
typedef struct mrw_image_hooks {
    /* Makes an image that the game lacks. The caller releases the pixels. If it has none either,
     * it may leave `error` as it is. */
    bool (*make_image)(const char *path, const mrw_allocator *allocator, mrw_image *image,
                       mrw_error *error);
    /* Takes the place of mrw_decode_image, to read further formats. */
    bool (*decode_image)(const mrw_memory_file *file, const mrw_allocator *allocator,
                         mrw_image *image, mrw_error *error);
    /* Finds the images that replace a model's skins, once for each model. It logs the faults of
     * files, and fails only if it was cancelled or memory ran out. */
    bool (*find_skins)(mrw_skin_search *search, mrw_error *error);
} mrw_image_hooks;

#endif
