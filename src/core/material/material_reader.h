/* Reads the materials of one file out of their JSON. It opens nothing. */
#ifndef MRW_MATERIAL_MATERIAL_READER_H
#define MRW_MATERIAL_MATERIAL_READER_H

#include "core/material/json.h"
#include "core/material/materials.h"

typedef struct mrw_material_reader {
    mrw_materials *materials;
    bool in_preset;
    /* If set, it is shown each distinct, well-formed image path, where it first appears. */
    void (*found_image)(void *user, const mrw_json *path);
    void *user;

    const char *paths[MRW_LIMIT_IMAGES_IN_FILE]; /* they point into the JSON */
    uint32_t path_count;                         /* one more than fit, once that was reported */
} mrw_material_reader;

/* NULL if a fault dropped it. */
mrw_material *mrw_read_material(mrw_material_reader *reader, const mrw_json *object);

/* A document or, if reader->in_preset, a preset. NULL if a fault costs the whole file. */
mrw_document *mrw_read_document(mrw_material_reader *reader, const mrw_json *root);

/* Overlays are checked, and never drawn. Returns how many there are. */
uint32_t mrw_check_overlays(const mrw_json *overlays);

/* Reports a name that is empty, or among the `*count` earlier ones but for case, and adds it. */
void mrw_check_unique_name(const mrw_json *place, const char *name, const char **earlier,
                           uint32_t *count);

#endif
