#include "addons/game_files/standing.h"

#include "core/base/base.h"
#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

static mrw_standing stand_by_folder(const mrw_place *place, const mrw_search_path *search)
{
    uint32_t position = mrw_search_path_find(search, place->folder);
    mrw_standing standing = {.search_order = -(int32_t)position};
    standing.role = position < search->count ? search->folders[position].role : MRW_FOLDER_INACTIVE;
    if (standing.role != MRW_FOLDER_INACTIVE && place->in_downloads)
        standing.role = MRW_FOLDER_DOWNLOADS;
    standing.downloaded = standing.role == MRW_FOLDER_DOWNLOADS || place->in_downloads ||
                          (standing.role == MRW_FOLDER_INACTIVE &&
                           mrw_has_ending(place->folder, MRW_DOWNLOADS_SUFFIX));
    uint32_t game = mrw_search_path_find(search, search->game);
    bool has_mod = game < search->count && search->folders[game].role == MRW_FOLDER_MOD;
    standing.keeps_own_documents =
        !has_mod && standing.role == MRW_FOLDER_PLAIN && place->kind == MRW_PLACE_FOLDER;
    return standing;
}

/* Whoever sends a download chooses its name, so that makes nothing core. */
static void make_core(mrw_standing *standing, int32_t rank)
{
    if (!standing->downloaded && standing->role < MRW_FOLDER_BASEMOD)
        standing->core = rank;
}

static void make_pure(mrw_standing *standing, int32_t rank)
{
    standing->pure = rank;
}

bool mrw_read_listed_archive(const char *item, mrw_listed_archive *archive, mrw_error *error)
{
    char given[MRW_NAME_SIZE + 1];
    size_t length = strcspn(item, ":");
    snprintf(given, sizeof given, "%.*s", (int)length, item);
    if (mrw_tidy_name(given, archive->name))
        *archive->name = '\0';
    archive->has_checksum = item[length] == ':';
    const char *digits = item + length + archive->has_checksum;
    archive->checksum = (uint32_t)strtoul(digits, NULL, 16);
    return !archive->has_checksum ||
           (strlen(digits) == 8 && strspn(digits, "0123456789abcdefABCDEF") == 8) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE,
                    "%.300s: an archive's checksum is 8 hexadecimal digits", item);
}

bool mrw_is_listed_archive(const mrw_place *place, const mrw_listed_archive *archive)
{
    if (!*place->archive)
        return false;
    if (archive->has_checksum)
        return place->listing->checksum_state == MRW_CHECKSUM_KNOWN &&
               place->listing->checksum == archive->checksum &&
               (place->kind == MRW_PLACE_PK3 ||
                mrw_equal_ignoring_case(place->archive, mrw_file_name(archive->name)));
    return mrw_equal_ignoring_case(strchr(archive->name, '/') ? place->label : place->archive,
                                   archive->name);
}

/* Many mods have a pak0.pak, so an item means an inactive mod's only if it means no other. */
static void promote(mrw_place *places, uint32_t count, const char *item, int32_t rank,
                    void (*give)(mrw_standing *, int32_t))
{
    mrw_listed_archive archive;
    mrw_read_listed_archive(item, &archive, NULL);
    bool found = false;
    for (int pass = 0; pass < 2 && !found; pass++) {
        for (mrw_place *place = places; place < places + count; place++) {
            if ((place->standing.role == MRW_FOLDER_INACTIVE) == pass &&
                mrw_is_listed_archive(place, &archive)) {
                give(&place->standing, rank);
                found = true;
            }
        }
    }
}

static mrw_block find_block(const mrw_standing *standing, const mrw_precedence *precedence)
{
    bool excused = precedence->inactive_mods == MRW_INACTIVE_MODS_ALL ||
                   (precedence->inactive_mods == MRW_INACTIVE_MODS_LISTED &&
                    (standing->core || standing->pure));
    if (standing->role == MRW_FOLDER_INACTIVE && !excused)
        return MRW_BLOCK_INACTIVE;
    return precedence->pure_is_exclusive && !standing->pure ? MRW_BLOCK_IMPURE : MRW_BLOCK_NONE;
}

void mrw_stand_places(mrw_place *places, uint32_t count, const mrw_precedence *precedence)
{
    for (uint32_t i = 0; i < count; i++)
        places[i].standing = stand_by_folder(&places[i], &precedence->search);
    const mrw_names *core = &precedence->core, *pure = &precedence->pure;
    for (size_t rank = 1; rank <= core->count; rank++)
        promote(places, count, core->items[rank - 1], (int32_t)rank, make_core);
    for (size_t rank = 1; rank <= pure->count; rank++)
        promote(places, count, pure->items[pure->count - rank], (int32_t)rank, make_pure);
    for (uint32_t i = 0; i < count; i++)
        places[i].standing.block = find_block(&places[i].standing, precedence);
}
