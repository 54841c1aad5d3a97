/* Reads typed values out of a JSON file that a person wrote. Keys and names match ignoring case.
 * Each fault is reported with the file, the key's path, what was found and what is allowed, and
 * reading goes on, so that one run shows them all. */
#ifndef MARROW_CLI_JSON_READER_H
#define MARROW_CLI_JSON_READER_H

#include "cli.h"

#define MAX_JSON_BYTES (16u << 20)
#define MAX_KNOWN_KEYS 32

typedef struct json_file {
    const char *path;
    cJSON *root; /* the owner deletes it */
    uint32_t faults, messages;
} json_file;

typedef struct json_object {
    json_file *file;
    const cJSON *node; /* NULL if it is absent or faulty; every read then does nothing */
    char path[64];
    const char *known_keys[MAX_KNOWN_KEYS];
    int known_count;
} json_object;

typedef enum presence {
    OPTIONAL,
    REQUIRED
} presence;

typedef struct range {
    double low, high;
} range;

json_object json_open(json_file *file, const char *path);

json_object json_member(json_object *parent, const char *key, presence need);

/* The first item of an array of at most `most`, or NULL. Open each with json_item. */
const cJSON *json_list(json_object *parent, const char *key, presence need, uint32_t most,
                       uint32_t *count);
json_object json_item(const json_object *parent, const char *key, const cJSON *item,
                      uint32_t index);

/* These leave the result alone, and return false, if the key is absent or faulty. A count above 1
 * asks for an array of that length. */
bool json_numbers(json_object *object, const char *key, presence need, range allowed,
                  float *numbers, int count);
bool json_whole_numbers(json_object *object, const char *key, presence need, range allowed,
                        uint32_t *numbers, int count);
bool json_text(json_object *object, const char *key, presence need, const char **text);
bool json_choice(json_object *object, const char *key, presence need, const char *const *names,
                 int *choice);
bool json_truth(json_object *object, const char *key, bool *truth);

bool json_is_text(const json_object *object, const char *key);
void json_fault(json_object *object, const char *key, const char *cause);

/* Warns of each key that was not asked for. */
void json_close(json_object *object);

#endif
