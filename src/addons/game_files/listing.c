#include "addons/game_files/listing.h"

#include "addons/game_files/names.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"

#include <string.h>

void mrw_listing_let_go(const mrw_allocator *allocator, mrw_listing *listing)
{
    if (listing && --listing->users == 0)
        mrw_release(allocator, listing);
}

static bool add_text(mrw_lister *lister, const char *text, mrw_error *error)
{
    uint32_t size = (uint32_t)strlen(text) + 1;
    char *grown = mrw_reserve(lister->allocator, lister->text, &lister->text_capacity,
                              lister->text_size + size, 1, error);
    if (!grown)
        return false;
    lister->text = grown;
    memcpy(grown + lister->text_size, text, size);
    lister->text_size += size;
    return true;
}

bool mrw_lister_begin(mrw_lister *lister, const char *path, mrw_error *error)
{
    lister->entry_count = lister->text_size = lister->skipped = lister->checksum = 0;
    lister->checksum_state = MRW_CHECKSUM_NONE;
    return add_text(lister, path, error);
}

void mrw_lister_skip(mrw_lister *lister, const char *name, const char *flaw)
{
    if (lister->skipped++ == 0)
        mrw_set_error(&lister->first_skipped, MRW_OK, "\"%.100s\" is skipped, since it %s", name,
                      flaw);
}

bool mrw_lister_add(mrw_lister *lister, const char *name, uint64_t size, uint32_t position,
                    mrw_error *error)
{
    if (*name && !*mrw_file_name(name))
        return true;
    char tidy[MRW_NAME_SIZE];
    const char *flaw = mrw_tidy_name(name, tidy);
    if (flaw) {
        mrw_lister_skip(lister, name, flaw);
        return true;
    }
    mrw_entry *entries = mrw_reserve(lister->allocator, lister->entries, &lister->entry_capacity,
                                     lister->entry_count + 1, sizeof *entries, error);
    if (!entries)
        return false;
    lister->entries = entries;
    entries[lister->entry_count++] =
        (mrw_entry){mrw_hash_stem(tidy, mrw_stem_length(tidy)), lister->text_size,
                    (uint32_t)MRW_MIN(size, UINT32_MAX), position};
    return add_text(lister, tidy, error);
}

static bool add_warning(mrw_lister *lister, const mrw_error *refusal, mrw_error *error)
{
    mrw_error warning = lister->first_skipped;
    if (refusal)
        mrw_set_error(&warning, MRW_OK, "%.400s (it is skipped)", refusal->message);
    else if (lister->skipped > 1)
        mrw_set_error(&warning, MRW_OK, "%.400s (%u entries are skipped in all)",
                      lister->first_skipped.message, lister->skipped);
    return add_text(lister, warning.message, error);
}

mrw_listing *mrw_lister_finish(mrw_lister *lister, mrw_stamp stamp, const mrw_error *refusal,
                               mrw_error *error)
{
    if (refusal) {
        lister->entry_count = 0;
        lister->text_size = (uint32_t)strlen(lister->text) + 1;
    }
    uint32_t warning = refusal || lister->skipped > 0 ? lister->text_size : 0;
    if (warning && !add_warning(lister, refusal, error))
        return NULL;

    mrw_listing header = {stamp, lister->entry_count, lister->text_size,     warning,
                          1,     lister->checksum,    lister->checksum_state};
    mrw_listing *listing =
        mrw_allocate(lister->allocator, 1, (size_t)mrw_listing_size(&header), error);
    if (!listing)
        return NULL;
    *listing = header;
    mrw_entry *entries = (mrw_entry *)(listing + 1);
    if (header.entry_count > 0)
        memcpy(entries, lister->entries, header.entry_count * sizeof *entries);
    memcpy(entries + header.entry_count, lister->text, header.text_size);
    return listing;
}

void mrw_lister_release(mrw_lister *lister)
{
    mrw_release(lister->allocator, lister->entries);
    mrw_release(lister->allocator, lister->text);
}
