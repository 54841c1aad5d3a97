#include "archive_writer.h"

#include <stdlib.h>
#include <string.h>

#define PAK_NAME_SIZE 56
#define DEFLATE 8
#define DEFLATE_BLOCK_HEADER 5u

static void put(sample_buffer *buffer, size_t number, int byte_count)
{
    for (int i = 0; i < byte_count; i++)
        sample_append(buffer, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static size_t stated_size(const sample_entry *entry)
{
    return entry->stated_size ? entry->stated_size : entry->size;
}

/* Frees the directory. */
static void append_directory(sample_buffer *file, sample_buffer *directory)
{
    sample_append(file, directory->data, directory->size);
    free(directory->data);
}

sample_buffer sample_write_pak(const sample_entry *entries, size_t count)
{
    sample_buffer file = {0}, directory = {0};
    sample_append(&file, "PACK", 4);
    int32_t table = sample_append(&file, NULL, 8);
    for (const sample_entry *entry = entries; entry < entries + count; entry++) {
        size_t length = strlen(entry->name);
        sample_require(length <= PAK_NAME_SIZE, "a name is too long for a .pak");
        sample_append(&directory, entry->name, length);
        sample_append(&directory, NULL, PAK_NAME_SIZE - length);
        put(&directory, (size_t)sample_append(&file, entry->data, entry->size), 4);
        put(&directory, stated_size(entry), 4);
    }
    int32_t place[] = {(int32_t)file.size, (int32_t)directory.size};
    sample_store(&file, table, 0, place, sizeof place);
    append_directory(&file, &directory);
    return file;
}

static uint32_t crc_of(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    return ~crc;
}

/* What an entry's local header and its record in the directory have in common. */
static void describe(sample_buffer *buffer, const sample_entry *entry)
{
    put(buffer, 20, 2); /* the version that is needed */
    put(buffer, entry->flags, 2);
    put(buffer, entry->method, 2);
    put(buffer, 0x25730000, 4); /* a time and date */
    put(buffer, crc_of(entry->data, entry->size), 4);
    put(buffer, entry->size + (entry->method == DEFLATE ? DEFLATE_BLOCK_HEADER : 0), 4);
    put(buffer, stated_size(entry), 4);
    put(buffer, strlen(entry->name), 2);
    put(buffer, 0, 2); /* no extra field */
}

static void append_entry(sample_buffer *file, sample_buffer *directory, const sample_entry *entry)
{
    sample_append(directory, "PK\1\2\24\0", 6);
    describe(directory, entry);
    sample_append(directory, NULL, 10); /* no comment, disk or attributes */
    put(directory, file->size, 4);
    sample_append(directory, entry->name, strlen(entry->name));

    sample_append(file, "PK\3\4", 4);
    describe(file, entry);
    sample_append(file, entry->name, strlen(entry->name));
    if (entry->method == DEFLATE) {
        sample_require(entry->size <= UINT16_MAX, "a deflated entry must fit one block");
        put(file, 1, 1);
        put(file, entry->size, 2);
        put(file, ~entry->size, 2);
    }
    sample_append(file, entry->data, entry->size);
}

sample_buffer sample_write_pk3(const sample_entry *entries, size_t count)
{
    sample_require(count <= UINT16_MAX, "that many entries need ZIP64");
    sample_buffer file = {0}, directory = {0};
    for (size_t i = 0; i < count; i++)
        append_entry(&file, &directory, &entries[i]);
    size_t directory_offset = file.size, directory_size = directory.size;
    append_directory(&file, &directory);
    sample_append(&file, "PK\5\6\0\0\0\0", 8);
    put(&file, count, 2);
    put(&file, count, 2);
    put(&file, directory_size, 4);
    put(&file, directory_offset, 4);
    put(&file, 0, 2); /* no comment */
    return file;
}
