/* A file of materials: a model's document, or a preset. It does not change once it is read. */
#ifndef MRW_MATERIAL_DOCUMENT_H
#define MRW_MATERIAL_DOCUMENT_H

#include "core/io/json.h"
#include "core/material/catalog.h"
#include "core/material/material.h"

#define MRW_LIMIT_DOCUMENT_ENTRIES 64
#define MRW_LIMIT_DOCUMENT_IMAGES 64 /* in a preset too */

/* A texture's material. The document owns both the entry and the material. */
typedef struct mrw_document_entry {
    const char *name; /* in a document, the same as `texture` */
    const char *texture;
    uint64_t texture_key;
    mrw_material *material;
} mrw_document_entry;

/* The sound entries of a file. Whoever loads it frees it. */
typedef struct mrw_document {
    mrw_arena arena; /* holds the entries' names */
    uint32_t entry_count;
    mrw_document_entry entries[]; /* in the file's order */
} mrw_document;

/* The bytes, by a path such as a model's. File callbacks run. The error names the path. */
bool mrw_read_document_file(const mrw_files *files, const char *path, mrw_arena *arena,
                            mrw_memory_file *file, mrw_error *error);

/* NULL is ignored. */
void mrw_document_free(mrw_document *document);

/* A fault that costs the whole file is the error. Otherwise lesser ones are logged. */
mrw_document *mrw_load_document(mrw_catalog *catalog, const mrw_memory_file *file, bool is_preset,
                                mrw_error *error);

/* The text of one material, in which any fault is an error. */
mrw_material *mrw_parse_material(mrw_catalog *catalog, const char *json, mrw_error *error);

/* Reports each fault to the root's file. Writes where each image is first named, if its path is
 * sound, and returns how many there are. */
uint32_t mrw_document_check(mrw_catalog *catalog, const mrw_json *root, bool is_preset,
                            const mrw_json *images[MRW_LIMIT_DOCUMENT_IMAGES]);

/* For those who rewrite a file: its root, in `arena`. It fails on any fault that costs the whole
 * file. The file's name must last as long as the root. */
const mrw_json *mrw_document_parse(mrw_catalog *catalog, const mrw_memory_file *file,
                                   bool is_preset, mrw_arena *arena, mrw_error *error);

/* One material of that root, or NULL if it is faulty. */
mrw_material *mrw_document_read_entry(mrw_catalog *catalog, const mrw_json *entry,
                                      mrw_error *error);

#endif
