/* Writes .pak and .pk3 archives, sound or not, for the benchmark and the tests. */
#ifndef SAMPLES_ARCHIVE_WRITER_H
#define SAMPLES_ARCHIVE_WRITER_H

#include "buffer.h"

/* One file in an archive. The caller owns the name and the bytes. */
typedef struct sample_entry {
    const char *name;
    const void *data;
    size_t size;
    uint32_t stated_size; /* what the directory says; 0 for the truth */

    /* In a .pk3. Method 8 makes Deflate's uncompressed block; any other is only a label. */
    uint16_t method, flags;
} sample_entry;

/* The caller frees `data`. */
sample_buffer sample_write_pak(const sample_entry *entries, size_t count);
sample_buffer sample_write_pk3(const sample_entry *entries, size_t count);

#endif
