/* A hash table of items that hold their own links. Its user compares the keys. */
#ifndef MRW_BASE_HASH_TABLE_H
#define MRW_BASE_HASH_TABLE_H

#include <marrow/base.h>

/* An item's place in a table. It is part of the item. */
typedef struct mrw_hash_link {
    void *item;
    uint32_t hash;
    struct mrw_hash_link *next; /* in its bucket */
} mrw_hash_link;

/* It owns its buckets, and not the items. Zeroed is empty. */
typedef struct mrw_hash_table {
    mrw_hash_link **buckets;
    uint32_t bucket_count, count;
} mrw_hash_table;

/* The link's item and hash must be set. It cannot fail just after a removal. */
bool mrw_hash_table_add(mrw_hash_table *table, const mrw_allocator *allocator, mrw_hash_link *link,
                        mrw_error *error);
void mrw_hash_table_remove(mrw_hash_table *table, const mrw_hash_link *link);

/* The chain that holds every item of this hash, among others. */
static inline mrw_hash_link *mrw_hash_table_chain(const mrw_hash_table *table, uint32_t hash)
{
    return table->buckets ? table->buckets[hash % table->bucket_count] : NULL;
}

/* The item after this link's, in no useful order; for NULL, the first. NULL after the last. */
void *mrw_hash_table_next(const mrw_hash_table *table, const mrw_hash_link *link);

/* It must be empty. */
void mrw_hash_table_release(mrw_hash_table *table, const mrw_allocator *allocator);

#endif
