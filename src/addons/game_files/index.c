#include "addons/game_files/index.h"

#include "core/base/memory.h"

/* It repeats part of its entry, since in a large game each other line of memory is a cache miss. */
typedef struct mrw_link {
    uint32_t next, hash, name, place;
} mrw_link;

bool mrw_index_add(mrw_index *index, const mrw_place *place, mrw_error *error)
{
    const mrw_allocator *allocator = index->arena.allocator;
    mrw_place *places = mrw_reserve(allocator, index->places, &index->place_capacity,
                                    index->place_count + 1, sizeof *places, error);
    if (!places) {
        mrw_listing_let_go(allocator, place->listing);
        return false;
    }
    index->places = places;
    places[index->place_count] = *place;
    places[index->place_count].text = mrw_listing_text(place->listing);
    places[index->place_count++].first_entry = index->entry_count + 1;
    index->entry_count += place->listing->entry_count;
    return true;
}

bool mrw_index_link(mrw_index *index, mrw_error *error)
{
    const mrw_allocator *allocator = index->arena.allocator;
    uint32_t bucket_count = 1;
    while (bucket_count < index->entry_count)
        bucket_count *= 2;
    index->bucket_mask = bucket_count - 1;
    index->buckets = mrw_allocate_zeroed(allocator, bucket_count, sizeof *index->buckets, error);
    index->links = mrw_allocate(allocator, index->entry_count + 1, sizeof *index->links, error);
    if (!index->buckets || !index->links)
        return false;

    for (uint32_t number = 1, place = 0; place < index->place_count; place++) {
        const mrw_listing *listing = index->places[place].listing;
        const mrw_entry *entry = mrw_listing_entries(listing), *end = entry + listing->entry_count;
        for (; entry < end; entry++) {
            uint32_t *bucket = &index->buckets[entry->hash & index->bucket_mask];
            index->links[number] = (mrw_link){*bucket, entry->hash, entry->name, place};
            *bucket = number++;
        }
    }
    return true;
}

bool mrw_index_next(const mrw_index *index, uint32_t hash, mrw_hit *hit)
{
    uint32_t number = hit->place ? hit->next : index->buckets[hash & index->bucket_mask];
    while (number && index->links[number].hash != hash)
        number = index->links[number].next;
    if (!number)
        return false;
    const mrw_link *link = &index->links[number];
    const mrw_place *place = &index->places[link->place];
    *hit = (mrw_hit){place, mrw_listing_entries(place->listing) + (number - place->first_entry),
                     place->text + link->name, link->next};
    return true;
}

void mrw_index_release(mrw_index *index)
{
    const mrw_allocator *allocator = index->arena.allocator;
    for (uint32_t i = 0; i < index->place_count; i++)
        mrw_listing_let_go(allocator, index->places[i].listing);
    mrw_release(allocator, index->places);
    mrw_release(allocator, index->buckets);
    mrw_release(allocator, index->links);
    mrw_arena_release(&index->arena);
}
