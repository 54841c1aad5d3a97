/* A file of materials: a model's document, or a preset. It does not change once it is read. */
#ifndef MRW_MATERIAL_DOCUMENT_H
#define MRW_MATERIAL_DOCUMENT_H

#include "core/io/json.h"
#include "core/material/material.h"

typedef struct mrw_materials mrw_materials;

typedef struct mrw_document_entry {
    const char *name; /* in a document, the same as `texture` */
    const char *texture;
    uint64_t texture_key;
    mrw_material *material;
} mrw_document_entry;

typedef struct mrw_document {
    mrw_document_entry *entries; /* in the file's order, without those that were dropped */
    uint32_t entry_count;
    mrw_arena arena; /* holds the document itself too */
} mrw_document;

/* NULL is ignored. */
void mrw_document_free(mrw_image_cache *images, mrw_document *document);

/* Reads the materials of one file out of their JSON. It opens nothing. */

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

/* A fault that costs the whole file is the error. Otherwise lesser ones are logged. */
mrw_document *mrw_load_document(mrw_materials *materials, const mrw_memory_file *file,
                                bool is_preset, mrw_error *error);

#endif
