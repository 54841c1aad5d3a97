/* A game folder of generated map archives, in a temporary folder. */
#ifndef BENCH_FILES_COLLECTION_H
#define BENCH_FILES_COLLECTION_H

#include <stddef.h>
#include <stdint.h>

#define COLLECTION_ENTRIES 100u
#define COLLECTION_NAME_SIZE 64
#define COLLECTION_PATH_SIZE 4096

/* Where the generated game and its index cache lie, and how large it is. */
typedef struct collection {
    char game[COLLECTION_PATH_SIZE], cache[COLLECTION_PATH_SIZE];
    uint32_t archive_count;
    size_t name_bytes; /* of all entries, with their terminators */
} collection;

/* No two are alike. An entry's content is its name. */
void collection_name(uint32_t archive, uint32_t entry, char name[COLLECTION_NAME_SIZE]);

/* It is removed when the program ends. */
void collection_create(collection *made, uint32_t archive_count);

#endif
