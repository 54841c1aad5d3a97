#include "core/base/hash_table.h"

#include "core/base/base.h"

static void insert(mrw_hash_table *table, mrw_hash_link *link)
{
    mrw_hash_link **bucket = &table->buckets[link->hash % table->bucket_count];
    link->next = *bucket;
    *bucket = link;
}

static bool grow(mrw_hash_table *table, const mrw_allocator *allocator, mrw_error *error)
{
    /* An odd count, so that every bit of a hash has a say. */
    uint32_t old_count = table->bucket_count, count = MRW_MAX(2 * old_count + 1, 63);
    mrw_hash_link **old = table->buckets;
    mrw_hash_link **buckets = mrw_allocate_zeroed(allocator, count, sizeof(mrw_hash_link *), error);
    if (!buckets)
        return false;
    table->buckets = buckets;
    table->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        for (mrw_hash_link *link = old[i], *next; link; link = next) {
            next = link->next;
            insert(table, link);
        }
    }
    mrw_release(allocator, (void *)old);
    return true;
}

bool mrw_hash_table_add(mrw_hash_table *table, const mrw_allocator *allocator, mrw_hash_link *link,
                        mrw_error *error)
{
    if (table->count == table->bucket_count && !grow(table, allocator, error))
        return false;
    insert(table, link);
    table->count++;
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
