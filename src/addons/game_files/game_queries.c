/* Asking a game what it holds. */
#include "addons/game_files/game.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

/* With a `hash`, only the files of that stem are looked for. */
static bool notice_saved_files(mrw_game *game, const uint32_t *hash, mrw_error *error)
{
    for (mrw_awaited_file **link = &game->awaited; *link;) {
        if ((hash && (*link)->hash != *hash) ||
            mrw_disk_examine((*link)->path).kind != MRW_DISK_FILE)
            link = &(*link)->next;
        else if (mrw_game_rescan(game, error))
            *link = (*link)->next;
        else
            return false;
    }
    return true;
}

bool mrw_game_look_up(mrw_game *game, const mrw_file_request *request, mrw_error *error)
{
    char name[MRW_NAME_SIZE];
    if (game->awaited && !mrw_tidy_name(request->path, name)) {
        uint32_t hash = mrw_hash_stem(name, mrw_stem_length(name));
        if (!notice_saved_files(game, &hash, error))
            return false;
    }
    return mrw_look_up(&game->lookup, request, error);
}

bool mrw_game_find(mrw_game *game, const mrw_file_request *request, mrw_error *error)
{
    game->lookup.count = 0;
    if (!request || !request->path)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the request a path");
    return (mrw_game_look_up(game, request, error) && mrw_lookup_winner(&game->lookup, error)) ||
           MRW_FAIL_IN(error, "%.400s", request->path);
}

const mrw_candidate *mrw_game_get_candidate(const mrw_game *game, uint32_t index)
{
    return index < game->lookup.count ? &game->lookup.contenders[index].shown : NULL;
}

/* Copies, since a visitor may rescan. */
typedef struct name_list {
    mrw_arena arena;
    const char **names;
    uint32_t count, capacity;
} name_list;

static bool add_name(name_list *list, const char *name, mrw_error *error)
{
    const char **names = mrw_reserve(list->arena.allocator, (void *)list->names, &list->capacity,
                                     list->count + 1, sizeof *names, error);
    if (!names)
        return false;
    list->names = names;
    names[list->count] = mrw_arena_copy_text(&list->arena, name, SIZE_MAX, error);
    return names[list->count++] != NULL;
}

static bool gather_names(const mrw_index *index, const char *folder, const char *ending,
                         name_list *list, mrw_error *error)
{
    size_t length = strlen(folder);
    for (const mrw_place *place = index->places; place < index->places + index->place_count;
         place++) {
        const mrw_listing *listing = place->listing;
        for (uint32_t i = 0; !place->standing.block && i < listing->entry_count; i++) {
            const char *name = mrw_listing_text(listing) + mrw_listing_entries(listing)[i].name;
            if (mrw_starts_ignoring_case(name, folder) && (length == 0 || name[length] == '/') &&
                mrw_has_ending(name, ending) && !add_name(list, name, error))
                return false;
        }
    }
    return true;
}

static int in_order(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = mrw_compare_names(first, second);
    return order ? order : strcmp(first, second);
}

static bool visit_names(mrw_game *game, const name_list *list, mrw_name_visitor *visit, void *user,
                        mrw_error *error)
{
    for (uint32_t i = 0; i < list->count; i++) {
        char name[MRW_NAME_SIZE];
        if ((i > 0 && mrw_equal_ignoring_case(list->names[i], list->names[i - 1])) ||
            mrw_tidy_name(list->names[i], name))
            continue;
        if (!mrw_look_up(&game->lookup, &(mrw_file_request){.path = name}, error))
            return false;
        const mrw_contender *winner = mrw_lookup_winner(&game->lookup, NULL);
        if (winner && !visit(user, memcpy(name, winner->shown.name, strlen(name))))
            break;
    }
    return true;
}

bool mrw_game_list(mrw_game *game, const char *folder, const char *ending, mrw_name_visitor *visit,
                   void *user, mrw_error *error)
{
    if (!visit)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the listing a visitor");
    char tidy[MRW_NAME_SIZE] = "";
    const char *flaw = folder && *folder ? mrw_tidy_name(folder, tidy) : NULL;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%.400s: the name %s", folder, flaw);
    name_list list = {.arena.allocator = game->strings.allocator};
    bool listed = notice_saved_files(game, NULL, error) &&
                  gather_names(&game->index, tidy, ending ? ending : "", &list, error);
    if (listed && list.names) {
        qsort((void *)list.names, list.count, sizeof *list.names, in_order);
        listed = visit_names(game, &list, visit, user, error);
    }
    mrw_release(list.arena.allocator, (void *)list.names);
    mrw_arena_release(&list.arena);
    return listed;
}
