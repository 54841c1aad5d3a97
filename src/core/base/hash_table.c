#include "core/base/hash_table.h"

#include "core/base/base.h"

static void insert(mrw_hash_table *table, mrw_hash_link *link)
{
    mrw_hash_link **bucket = &table->buckets[link->hash % table->bucket_count];
    link->next = *bucket;
    *bucket = link;
    table->count++;
}

bool mrw_hash_table_add(mrw_hash_table *table, const mrw_allocator *allocator, mrw_hash_link *link,
                        mrw_error *error)
{
    if (table->count == table->bucket_count) {
        mrw_hash_table grown = {.bucket_count = 2 * table->bucket_count + 63};
        grown.buckets =
            mrw_allocate_zeroed(allocator, grown.bucket_count, sizeof(mrw_hash_link *), error);
        if (!grown.buckets)
            return false;
        for (uint32_t i = 0; i < table->bucket_count; i++) {
            for (mrw_hash_link *moved = table->buckets[i], *next; moved; moved = next) {
                next = moved->next;
                insert(&grown, moved);
            }
        }
        mrw_release(allocator, (void *)table->buckets);
        *table = grown;
    }
    insert(table, link);
    return true;
}

void mrw_hash_table_remove(mrw_hash_table *table, const mrw_hash_link *link)
{
    mrw_hash_link **place = &table->buckets[link->hash % table->bucket_count];
    for (; *place != link; place = &(*place)->next)
        assert(*place);
    *place = link->next;
    table->count--;
}

void *mrw_hash_table_next(const mrw_hash_table *table, const mrw_hash_link *link)
{
    const mrw_hash_link *next = link ? link->next : NULL;
    for (uint32_t i = link ? link->hash % table->bucket_count + 1 : 0;
         !next && i < table->bucket_count; i++)
        next = table->buckets[i];
    return next ? next->item : NULL;
}

void mrw_hash_table_release(mrw_hash_table *table, const mrw_allocator *allocator)
{
    assert(table->count == 0);
    mrw_release(allocator, (void *)table->buckets);
    *table = (mrw_hash_table){0};
}
