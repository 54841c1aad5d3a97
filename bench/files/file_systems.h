/* Marrow and PhysicsFS behind one table. Each has one collection mounted at a time. */
#ifndef BENCH_FILES_FILE_SYSTEMS_H
#define BENCH_FILES_FILE_SYSTEMS_H

#include "collection.h"

#include <stdbool.h>

/* One library's way to mount a collection and read from it. */
typedef struct file_system {
    const char *name;
    uint32_t (*start)(const collection *game); /* returns how many archives it opened */
    bool (*find)(const char *name);
    bool (*read)(const char *name, void *content, size_t size); /* true if that is its size */
    void (*stop)(void);
} file_system;

/* The first starts without its index cache, and writes it; the second starts with it. */
extern const file_system marrow_cold, marrow_warm, physicsfs;

/* What the one that is started holds of the heap, with malloc's rounding. */
size_t file_system_bytes(void);

#endif
