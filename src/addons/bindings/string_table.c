#include "addons/bindings/string_table.h"

#include "core/base/base.h"
#include "core/base/memory.h"

#include <string.h>

/* Where the id is, or would be. */
static uint32_t place_of(const mrw_string_table *table, uint16_t id)
{
    uint32_t low = 0;
    for (uint32_t high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->strings[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *mrw_string_table_find(const mrw_string_table *table, uint16_t id)
{
    uint32_t place = place_of(table, id);
    bool known = place < table->count && table->strings[place].id == id;
    return known ? table->strings[place].text : NULL;
}

static bool make_room(mrw_string_table *table, const mrw_allocator *allocator, mrw_error *error)
{
    if (table->count == MRW_MAX_SERVER_STRINGS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the server registers more than %d strings on one map; its plugins must "
                        "use fewer paths, names and keys",
                        MRW_MAX_SERVER_STRINGS);
    mrw_server_string *strings = mrw_reserve(allocator, table->strings, &table->capacity,
                                             table->count + 1, sizeof *strings, error);
    if (strings)
        table->strings = strings;
    return strings != NULL;
}

bool mrw_string_table_set(mrw_string_table *table, const mrw_allocator *allocator, uint16_t id,
                          const char *text, mrw_error *error)
{
    if (id == 0)
        return true;
    bool known = mrw_string_table_find(table, id) != NULL;
    if (!known && !make_room(table, allocator, error))
        return false;
    size_t size = strlen(text) + 1;
    char *copy = mrw_allocate(allocator, size, 1, error);
    if (!copy)
        return false;

    uint32_t place = place_of(table, id);
    mrw_server_string *string = &table->strings[place];
    if (known)
        mrw_release(allocator, string->text);
    else
        memmove(string + 1, string, (table->count++ - place) * sizeof *string);
    *string = (mrw_server_string){id, memcpy(copy, text, size)};
    table->revision++;
    return true;
}

void mrw_string_table_release(mrw_string_table *table, const mrw_allocator *allocator)
{
    for (uint32_t i = 0; i < table->count; i++)
        mrw_release(allocator, table->strings[i].text);
    mrw_release(allocator, table->strings);
    *table = (mrw_string_table){0};
}
