/* Changes that keep a file's syntax or layout, so that most inputs get past the first check. */
#include "fuzz.h"

#include <cjson/cJSON.h>

#include <ctype.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char EDGES[] = "[0, -0, 1, -1, 2, -2, 0.5, 3, 16, 255, 256, 65536, 2147483647, -1e9,"
                            "4294967296, 1e9, 3e38, -3e38, 1e39, 1e-6, 1e-45, \"\", \"*\", \"#\","
                            "null, true, [], {}, [0, 0, 0], [1e9, 1e9, -1e9], [3e38, -3e38, 0, 1]]";

static uint32_t state;

static size_t below(size_t limit)
{
    return test_random_below(&state, limit);
}

/* The edge values, then every seed. */
static cJSON *donors(void)
{
    static cJSON *list;
    if (!list) {
        list = cJSON_CreateArray();
        cJSON_AddItemToArray(list, cJSON_Parse(EDGES));
    }
    return list;
}

void fuzz_learn_json(const char *text, size_t size)
{
    cJSON *seed = cJSON_ParseWithLength(text, size);
    REQUIRE(seed);
    cJSON_AddItemToArray(donors(), seed);
}

static cJSON *any_child(const cJSON *parent)
{
    return cJSON_GetArrayItem(parent, (int)below((size_t)cJSON_GetArraySize(parent)));
}

/* Any node below `*parent`, which must have one, and then becomes that node's parent. */
static cJSON *any_node(cJSON **parent)
{
    cJSON *node = any_child(*parent);
    while (node->child && below(8) != 0) {
        *parent = node;
        node = any_child(node);
    }
    return node;
}

static void put(cJSON *parent, const char *key, const cJSON *value)
{
    cJSON *copy = cJSON_Duplicate(value, true);
    if (cJSON_IsObject(parent))
        cJSON_AddItemToObject(parent, key ? key : "key", copy);
    else
        cJSON_AddItemToArray(parent, copy);
}

static void change_tree(cJSON *parent)
{
    cJSON *node = any_node(&parent), *family = donors(), *donor = any_node(&family);
    switch (below(6)) {
    case 0:
        put(parent, donor->string, donor);
        return;
    case 1:
        /* Enough of them to pass a limit now and then. */
        for (size_t copies = below(4) ? 1 : below(140); copies > 0; copies--)
            put(parent, (char[]){(char)('a' + copies % 26), (char)('a' + copies / 26), 0}, node);
        return;
    case 2:
        put(parent, node->string, donor);
        break;
    case 3:
        break;
    default:
        put(parent, node->string, any_child(donors()->child));
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(parent, node));
}

/* Puts `value` in place of the bytes from `start` to `end`, if it fits. Returns the new size. */
static size_t splice(uint8_t *data, size_t size, size_t room, size_t start, size_t end,
                     const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    size_t length = strlen(text), new_size = size - (end - start) + length;
    if (new_size <= room) {
        memmove(data + start + length, data + end, size - end);
        memcpy(data + start, text, length); // NOLINT(bugprone-not-null-terminated-result)
    }
    cJSON_free(text);
    return new_size <= room ? new_size : size;
}

static size_t change_json(uint8_t *data, size_t size, size_t room)
{
    cJSON *root = cJSON_ParseWithLength((const char *)data, size);
    if (root && root->child) {
        change_tree(root);
        size = splice(data, size, room, 0, size, root);
    }
    cJSON_Delete(root);
    return size;
}

static size_t change_word(uint8_t *data, size_t size, size_t room)
{
    size_t start = below(size), end = start;
    while (start > 0 && isalnum(data[start - 1]))
        start--;
    while (end < size && isalnum(data[end]))
        end++;
    return splice(data, size, room, start, end, any_child(donors()->child));
}

static void change_field(uint8_t *data, size_t size)
{
    /* The last four are, as floats, huge, infinite, not a number and tiny. */
    static const uint32_t edges[] = {0,          1,          2,          4,          9,
                                     127,        128,        255,        4096,       0x7FFF,
                                     0x8000,     0xFFFF,     0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
                                     0x7F7FFFFF, 0x7F800000, 0x7FC00000, 0x00800000};
    size_t width = below(3) ? 4 : 2;
    uint8_t *field = data + below(size / width) * width;
    uint32_t value = 0;
    memcpy(&value, field, width);
    switch (below(6)) {
    case 0:
        value += (uint32_t)below(9) - 4;
        break;
    case 1:
        value = (uint32_t)(size - below(size) / (1 + below(64)));
        break;
    case 2:
        memcpy(&value, data + below(size / width) * width, width);
        break;
    default:
        value = edges[below(COUNT_OF(edges))];
    }
    memcpy(field, &value, width);
}

size_t fuzz_mutate(fuzz_format format, uint8_t *data, size_t size, size_t room, unsigned seed)
{
    state = seed;
    if (format == FUZZ_BYTES || size < 8 || below(format == FUZZ_FIELDS ? 16 : 4) == 0)
        return room > 0 ? LLVMFuzzerMutate(data, size, room) : 0;
    if (format == FUZZ_JSON)
        return change_json(data, size, room);
    if (format == FUZZ_WORDS)
        return change_word(data, size, room);
    if (below(4) == 0)
        LLVMFuzzerMutate(data + below(size - 7), 8, 8);
    else
        change_field(data, size);
    return size;
}
