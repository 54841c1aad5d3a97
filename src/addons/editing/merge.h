/* Merging changes into a material, and into the text of a document or a preset. A parameter that is
 * set to its default differs from one that is not set, as it does in a document. */
#ifndef MRW_EDITING_MERGE_H
#define MRW_EDITING_MERGE_H

#include "core/io/json.h"
#include "core/material/materials.h"

/* For materials of one program. It ignores whether the value is set. */
bool mrw_parameter_looks_same(const mrw_material *a, const mrw_material *b, uint32_t parameter);

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b);

/* Whether `material` is `saved`, but for defaults that it spells out. */
bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved);

/* A copy under any program, with each value that a parameter of the same name there accepts. */
mrw_material *mrw_material_convert(mrw_image_cache *images, const mrw_material *source,
                                   const mrw_manifest *manifest, mrw_error *error);

/* `theirs`, with the changes that lead from `base` to `ours`. Where both changed, ours wins. */
mrw_material *mrw_material_merge(mrw_image_cache *images, const mrw_material *base,
                                 const mrw_material *theirs, const mrw_material *ours,
                                 mrw_error *error);

/* A parsed document. It lasts as long as the arena that it was parsed into. */
typedef struct mrw_document_text {
    mrw_materials *materials;
    const mrw_json *root;
    const char *preset_name; /* NULL for a document; a preset has only this entry, to these calls */
} mrw_document_text;

/* Fails on any fault that costs the whole file. A file without data is one that does not exist, and
 * gives a document with no entries. */
bool mrw_document_text_parse(mrw_document_text *document, mrw_materials *materials,
                             const mrw_memory_file *file, const char *preset_name, mrw_arena *arena,
                             mrw_error *error);

/* The item of a preset's array that has its preset_name, or NULL. */
const mrw_json *mrw_preset_text_find(const mrw_document_text *preset);

bool mrw_document_text_has(const mrw_document_text *document, mrw_name_keys texture);

/* The stock look if there is no entry, and NULL if the entry is faulty. */
mrw_material *mrw_document_text_read(const mrw_document_text *document, mrw_name_keys texture,
                                     mrw_error *error);

/* An entry to write. It borrows all that it points to. */
typedef struct mrw_entry_change {
    const char *texture; /* its spelling, for a new entry */
    mrw_name_keys keys;
    const mrw_material *old; /* as the document has it; NULL only if that has no entry */
    const mrw_material *material;
} mrw_entry_change;

/* Both return text that the caller releases. Without a name, an entry gets its texture's. */
char *mrw_document_text_rewrite(const mrw_document_text *document, const mrw_entry_change *changes,
                                uint32_t count, mrw_error *error);
char *mrw_print_preset(const mrw_allocator *allocator, const char *name,
                       const mrw_entry_change *entries, uint32_t count, mrw_error *error);

#endif
