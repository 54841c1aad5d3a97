/* From bytes to a tree. cJSON's `valueint`, which nothing here needs, keeps each value's line. */
#include "core/base/memory.h"
#include "core/material/json.h"
#include "core/material/json_syntax.h"
#include "core/material/limits.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool check_encoding(const char *data, size_t size, mrw_error *error)
{
    if (size > MRW_LIMIT_JSON_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it is too large: %.0f bytes, where the limit is %d", (double)size,
                        MRW_LIMIT_JSON_BYTES);
    bool marked = size >= 2 && (!memcmp(data, "\xFF\xFE", 2) || !memcmp(data, "\xFE\xFF", 2));
    if (marked || (size >= 2 && !data[0] != !data[1]))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                        "it is saved as UTF-16, which Windows calls Unicode; save it as UTF-8");
    return size == 0 || !memchr(data, '\0', size) ||
           MRW_FAIL(error, MRW_ERROR_CORRUPT, "it holds zero bytes, so it is not UTF-8 text");
}

static char *skip_byte_order_mark(char *text, mrw_faults *faults)
{
    if (strncmp(text, BYTE_ORDER_MARK, 3) != 0)
        return text;
    mrw_faults_add(faults, MRW_FAULT_WARNING, 1, "",
                   &(mrw_error){MRW_OK, "it starts with a byte-order mark, for which NextClient "
                                        "would refuse it; save it as UTF-8 without BOM"});
    return text + 3;
}

static int by_key_then_line(const void *a, const void *b)
{
    const cJSON *first = *(const cJSON *const *)a, *second = *(const cJSON *const *)b;
    int order = strcmp(first->string, second->string);
    return order ? order : first->valueint - second->valueint;
}

/* Sorted, since a stranger's object can have a hundred thousand keys. */
static void find_duplicate_keys(const mrw_json *object, const cJSON **members)
{
    size_t count = 0;
    for (const cJSON *member = object->node->child; member; member = member->next)
        members[count++] = member;
    qsort((void *)members, count, sizeof(const cJSON *), by_key_then_line);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(members[i]->string, members[i - 1]->string) == 0)
            mrw_json_fail(&(mrw_json){members[i], object, 0, object->faults},
                          "duplicate key, also on line %d; keep only one",
                          members[i - 1]->valueint);
    }
}

/* Visits values in the order that they start, which is that of `lines`. */
static void annotate(cJSON *root, const uint32_t *lines, const cJSON **scratch, mrw_faults *faults)
{
    mrw_json stack[MRW_LIMIT_JSON_DEPTH + 2] = {{root, NULL, 0, faults}}, *top = stack;
    while (top->node || top > stack) {
        if (top->node) {
            ((cJSON *)top->node)->valueint = (int)*lines++;
            top[1] = mrw_json_first(top);
            top++;
            continue;
        }
        top--;
        if (cJSON_IsObject(top->node))
            find_duplicate_keys(top, scratch);
        mrw_json_next(top);
    }
}

cJSON *mrw_json_parse(const void *data, size_t size, const mrw_allocator *allocator,
                      mrw_faults *faults)
{
    mrw_error cause;
    size_t most_members = size / 4 + 1, most_values = size / 2 + 1;
    size_t bytes = most_members * sizeof(cJSON *) + most_values * sizeof(uint32_t) + size + 1;
    const cJSON **scratch = check_encoding(data, size, &cause)
                                ? mrw_allocate_zeroed(allocator, bytes, 1, &cause)
                                : NULL;
    if (!scratch) {
        mrw_faults_reject(faults, &cause);
        return NULL;
    }
    uint32_t *lines = (uint32_t *)(scratch + most_members);
    char *text = (char *)(lines + most_values);
    if (size > 0)
        memcpy(text, data, size);
    text = skip_byte_order_mark(text, faults);

    cJSON *root = NULL;
    if (mrw_json_check_syntax(text, lines, faults)) {
        root = cJSON_ParseWithLength(text, strlen(text) + 1);
        if (root)
            annotate(root, lines, scratch, faults);
        else
            mrw_faults_reject(faults, &(mrw_error){MRW_ERROR_OUT_OF_MEMORY, "out of memory"});
    }
    mrw_release(allocator, (void *)scratch);
    return root;
}
