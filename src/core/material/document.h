/* A file of materials: a model's document, or a preset. It does not change once it is read. */
#ifndef MRW_MATERIAL_DOCUMENT_H
#define MRW_MATERIAL_DOCUMENT_H

#include "core/material/values.h"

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

#endif
