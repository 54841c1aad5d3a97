/* The programs that materials can name. The built-in ones are read when first asked for. */
#ifndef MRW_MATERIAL_CATALOG_H
#define MRW_MATERIAL_CATALOG_H

#include "core/material/image_cache.h"
#include "core/material/manifest.h"

/* Owns its manifests, and is part of mrw_materials. */
typedef struct mrw_catalog {
    mrw_image_cache *images;
    mrw_manifest *manifests[MRW_MAX_MATERIAL_PROGRAMS]; /* by the program's number */
    uint32_t count;
    uint64_t named; /* a bit for each program that was looked up by its name */
} mrw_catalog;

/* NULL past the last, or with an error if there was no memory for the built-in ones. */
const mrw_manifest *mrw_catalog_get(mrw_catalog *catalog, uint32_t number, mrw_error *error);

/* Likewise, but in the order of mrw_get_program. */
const mrw_manifest *mrw_catalog_list(mrw_catalog *catalog, uint32_t index);

/* It knows `studio_legacy` too. The error suggests the nearest name. */
const mrw_manifest *mrw_catalog_find(mrw_catalog *catalog, const char *name, mrw_error *error);

/* A host's program, which the caller adds or frees. File callbacks run, for its strings file. */
mrw_manifest *mrw_catalog_draft(mrw_catalog *catalog, const mrw_program_desc *desc,
                                mrw_error *error);

/* Takes the draft over and gives it the next number, if there is room and the name is free. */
bool mrw_catalog_add(mrw_catalog *catalog, mrw_manifest *draft, mrw_error *error);

/* NULL is ignored. */
void mrw_manifest_free(mrw_manifest *manifest);

void mrw_catalog_release(mrw_catalog *catalog);

#endif
