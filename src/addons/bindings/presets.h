/* The preset files that bindings name. None is evicted and none is tried twice, so a server cannot
 * keep a client reading, and a pointer into one lasts until all are dropped. */
#ifndef MRW_BINDINGS_PRESETS_H
#define MRW_BINDINGS_PRESETS_H

#include "core/renderer/addon.h"

/* One material of a preset. It points into the preset's document. */
typedef struct mrw_preset_entry {
    mrw_preset_material info;
    mrw_binding binding; /* what is the same wherever it is bound */
    uint32_t name_hash;
    uint64_t texture_key;
    mrw_material *material;
} mrw_preset_entry;

/* One file, or why it could not be read. It owns its document. */
typedef struct mrw_preset {
    mrw_preset_info info;
    char path[MRW_LIMIT_PATH + 1];
    uint32_t path_hash;
    mrw_document *document; /* NULL if it failed */
    mrw_error failure;
    mrw_preset_entry entries[]; /* info.material_count of them */
} mrw_preset;

/* Every file that has been tried. It owns them, and the bindings own it. */
typedef struct mrw_presets {
    const mrw_addon *core;
    mrw_preset *files[MRW_MAX_PRESETS];
    uint32_t count;
    uint32_t session; /* a read that began in another one is cancelled */
} mrw_presets;

/* Whether this path has not been tried, and may be. */
bool mrw_presets_want(const mrw_presets *presets, const char *path);

/* Reads a wanted path. It succeeds if that is settled, be it as a failure. File callbacks run, and
 * after MRW_ERROR_CANCELLED `presets` itself may be gone. */
bool mrw_presets_read(mrw_presets *presets, const char *path, mrw_error *error);

/* These read nothing. They explain why a path that is not wanted has no such thing. */
bool mrw_presets_find(const mrw_presets *presets, const char *path, uint32_t *index,
                      mrw_error *error);
const mrw_preset_entry *mrw_presets_find_entry(const mrw_presets *presets, const char *path,
                                               const char *name, mrw_error *error);

void mrw_presets_drop(mrw_presets *presets);

#endif
