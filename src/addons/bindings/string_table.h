/* The strings that a server has registered, by id. */
#ifndef MRW_BINDINGS_STRING_TABLE_H
#define MRW_BINDINGS_STRING_TABLE_H

#include <marrow/wire.h>

typedef struct mrw_server_string {
    uint16_t id;
    char *text;
} mrw_server_string;

typedef struct mrw_string_table {
    mrw_server_string *strings; /* in the order of their ids */
    uint32_t count, capacity;
    uint32_t revision; /* counts changes */
} mrw_string_table;

/* Id 0 is ignored, and a known id is overwritten. */
bool mrw_string_table_set(mrw_string_table *table, const mrw_allocator *allocator, uint16_t id,
                          const char *text, mrw_error *error);

/* NULL for an unknown id. */
const char *mrw_string_table_find(const mrw_string_table *table, uint16_t id);

void mrw_string_table_release(mrw_string_table *table, const mrw_allocator *allocator);

#endif
