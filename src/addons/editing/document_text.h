/* A model's document as it stands in its file, and the text that it becomes after changes. */
#ifndef MRW_EDITING_DOCUMENT_TEXT_H
#define MRW_EDITING_DOCUMENT_TEXT_H

#include "core/io/json_writer.h"
#include "core/material/materials.h"

/* A parsed document. It lasts as long as the arena that it was parsed into. */
typedef struct mrw_document_text {
    mrw_materials *materials;
    const mrw_json *root;
} mrw_document_text;

/* Fails on any fault that costs the whole file. A file without data is one that does not exist, and
 * gives a document with no entries. */
bool mrw_document_text_parse(mrw_document_text *document, mrw_materials *materials,
                             const mrw_memory_file *file, mrw_arena *arena, mrw_error *error);

bool mrw_document_text_has(const mrw_document_text *document, mrw_name_keys texture);

/* The stock look if there is no entry, and NULL if the entry is faulty. */
mrw_material *mrw_document_text_read(const mrw_document_text *document, mrw_name_keys texture,
                                     mrw_error *error);

typedef struct mrw_entry_change {
    const char *texture; /* its spelling, for a new entry */
    mrw_name_keys keys;
    const mrw_material *old; /* as the document has it; NULL only if that has no entry */
    const mrw_material *material;
} mrw_entry_change;

/* Both return text that the caller releases. */
char *mrw_document_text_rewrite(const mrw_document_text *document, const mrw_entry_change *changes,
                                uint32_t count, mrw_error *error);
char *mrw_print_preset(const mrw_allocator *allocator, const mrw_entry_change *entries,
                       uint32_t count, mrw_error *error);

#endif
