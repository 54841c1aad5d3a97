/* Which of a game's files a name means. */
#include "addons/game_files/game.h"

#include <marrow/authoring.h>

#include <stdlib.h>

/* From the settings to each place's priority. */

static mrw_priority folder_priority(const mrw_game *game, const mrw_place *place)
{
    const mrw_search_path *search = &game->search;
    uint32_t position = mrw_search_path_find(search, place->folder);
    mrw_priority priority = {.search_order = -(int32_t)position};
    priority.role = position < search->count ? search->folders[position].role : MRW_FOLDER_INACTIVE;
    if (priority.role != MRW_FOLDER_INACTIVE && place->in_downloads)
        priority.role = MRW_FOLDER_DOWNLOADS;
    priority.downloaded = priority.role == MRW_FOLDER_DOWNLOADS || place->in_downloads ||
                          (priority.role == MRW_FOLDER_INACTIVE &&
                           mrw_has_ending(place->folder, MRW_DOWNLOADS_SUFFIX));
    priority.keeps_own_documents = priority.role == MRW_FOLDER_PLAIN &&
                                   place->kind == MRW_PLACE_FOLDER &&
                                   mrw_equal_ignoring_case(search->mod, game->desc.base);
    return priority;
}

/* Whoever sends a download chooses its name, so that makes nothing core. */
static void make_core(mrw_priority *priority, int32_t rank)
{
    if (!priority->downloaded && priority->role < MRW_FOLDER_BASEMOD)
        priority->core = rank;
}

/* Without a list, the core is what games ship: pak0, pak1 and so on, in the base game's folder. */
static void make_numbered_archive_core(mrw_place *place, const char *base)
{
    if (!mrw_equal_ignoring_case(place->folder, base) ||
        !mrw_starts_ignoring_case(place->archive, "pak"))
        return;
    const char *number = place->archive + strlen("pak");
    size_t digits = strspn(number, "0123456789");
    if (digits > 0 && digits <= 4 && digits == mrw_stem_length(number))
        make_core(&place->priority, 1 + (int32_t)strtol(number, NULL, 10));
}

/* A checksum alone finds a .pk3. A .pak needs its name too, or every one would have to be read. */
static bool is_listed(mrw_index *index, const mrw_place *place, const mrw_listed_archive *archive)
{
    if (!*place->archive)
        return false;
    if (archive->has_checksum)
        return (place->kind == MRW_PLACE_PK3 ||
                mrw_equal_ignoring_case(place->archive, mrw_file_name(archive->name))) &&
               mrw_obtain_checksum(index, place) && place->listing->checksum == archive->checksum;
    return mrw_equal_ignoring_case(strchr(archive->name, '/') ? place->label : place->archive,
                                   archive->name);
}

/* Many mods have a pak0.pak, so an item means an inactive mod's only if it means no other. */
static void promote(mrw_index *index, mrw_listed_archive *archive, uint32_t rank, bool is_pure)
{
    archive->was_found = false;
    for (int pass = 0; pass < 2 && !archive->was_found; pass++) {
        for (uint32_t i = 0; i < index->place_count; i++) {
            mrw_place *place = &index->places[i];
            if ((place->priority.role == MRW_FOLDER_INACTIVE) != pass ||
                !is_listed(index, place, archive))
                continue;
            archive->was_found = true;
            if (is_pure)
                place->priority.pure = (int32_t)rank;
            else
                make_core(&place->priority, (int32_t)rank);
        }
    }
}

static mrw_block find_block(const mrw_game *game, const mrw_priority *priority)
{
    mrw_inactive_mods allowed = game->desc.inactive_mods;
    bool excused = allowed == MRW_INACTIVE_MODS_ALL ||
                   (allowed == MRW_INACTIVE_MODS_LISTED && (priority->core || priority->pure));
    if (priority->role == MRW_FOLDER_INACTIVE && !excused)
        return MRW_BLOCK_INACTIVE;
    return game->pure.is_exclusive && !priority->pure ? MRW_BLOCK_IMPURE : MRW_BLOCK_NONE;
}

void mrw_rank_places(mrw_game *game)
{
    mrw_index *index = &game->index;
    for (uint32_t i = 0; i < index->place_count; i++) {
        index->places[i].priority = folder_priority(game, &index->places[i]);
        if (game->core.count == 0)
            make_numbered_archive_core(&index->places[i], game->desc.base);
    }
    for (uint32_t rank = 1; rank <= game->core.count; rank++)
        promote(index, &game->core.items[rank - 1], rank, false);
    for (uint32_t rank = 1; rank <= game->pure.count; rank++)
        promote(index, &game->pure.items[game->pure.count - rank], rank, true);
    for (uint32_t i = 0; i < index->place_count; i++)
        index->places[i].priority.block = find_block(game, &index->places[i].priority);
    mrw_find_map_archive(game);
}

/* The rules that choose among the candidates for a name. */

const char *mrw_rule_text(mrw_rule rule)
{
    static const char *const texts[] = {
        [MRW_RULE_USABLE] = "is not blocked",
        [MRW_RULE_COMPANION] = "lies with its model",
        [MRW_RULE_PURE] = "ranks higher on the server's pure list",
        [MRW_RULE_MOD] = "is in the current mod",
        [MRW_RULE_BASEMOD] = "is in basemod",
        [MRW_RULE_CORE] = "is in a core archive",
        [MRW_RULE_LATER_CORE] = "is in the later core archive",
        [MRW_RULE_MAP] = "is in the current map's archive",
        [MRW_RULE_ACTIVE] = "is not in an inactive mod",
        [MRW_RULE_NOT_DOWNLOADED] = "is not a download",
        [MRW_RULE_SEARCH_ORDER] = "is in a folder that the game searches earlier",
        [MRW_RULE_LOOSE] = "is a loose file",
        [MRW_RULE_ARCHIVE_NAME] = "is in the archive with the later name",
        [MRW_RULE_ARCHIVE_KIND] = "is in the preferred kind of archive",
        [MRW_RULE_FORMAT] = "has the preferred format",
        [MRW_RULE_ROOT] = "is in the earlier installation",
        [MRW_RULE_LATER_ENTRY] = "is the later entry of its archive",
        [MRW_RULE_CASE] = "has the letter case that was asked for",
        [MRW_RULE_SPELLING] = "has the path that sorts later",
        [MRW_RULE_NONE] = "has no rival",
        [MRW_RULE_OWN_DOCUMENT] = "is a loose document of the game being played",
    };
    return (size_t)rule < MRW_COUNT_OF(texts) ? texts[rule] : NULL;
}

const char *mrw_block_text(mrw_block block)
{
    static const char *const texts[] = {
        [MRW_BLOCK_NONE] = "can be read",
        [MRW_BLOCK_INACTIVE] = "is in an inactive mod",
        [MRW_BLOCK_IMPURE] = "is not on the server's pure list",
        [MRW_BLOCK_MODEL] = "ranks below its model, and so may not restyle it",
        [MRW_BLOCK_STOCK_IMAGE] = "is a download, and so may not replace a stock image",
    };
    return (size_t)block < MRW_COUNT_OF(texts) ? texts[block] : NULL;
}

/* Letters outrank digits, and digits all else. */
static int weight(char letter)
{
    int byte = (int)mrw_fold_case(letter);
    return byte + (byte >= 'a' && byte <= 'z' ? 512 : byte >= '0' && byte <= '9' ? 256 : 0);
}

/* As mrw_compare_names, but in the order in which Quake 3 ranks file names. */
static int compare_archive_names(const char *a, const char *b)
{
    size_t a_length = mrw_stem_length(a), b_length = mrw_stem_length(b);
    for (size_t i = 0; i < a_length && i < b_length; i++) {
        if (weight(a[i]) != weight(b[i]))
            return weight(a[i]) - weight(b[i]);
    }
    return (int)a_length - (int)b_length;
}

/* Positive if `a` wins. `*rule` is the one that decided. */
static int compare_matches(const mrw_match *a, const mrw_match *b, mrw_rule *rule)
{
    const mrw_place *here = a->place, *there = b->place;
    const mrw_priority *mine = &here->priority, *theirs = &there->priority;
    const struct {
        mrw_rule rule;
        int verdict;
    } rules[] = {
        {MRW_RULE_USABLE, !a->candidate.block - !b->candidate.block},
        {MRW_RULE_COMPANION, a->beside_its_model - b->beside_its_model},
        {MRW_RULE_PURE, mine->pure - theirs->pure},
        {MRW_RULE_MOD, (mine->role == MRW_FOLDER_MOD) - (theirs->role == MRW_FOLDER_MOD)},
        {MRW_RULE_BASEMOD,
         (mine->role == MRW_FOLDER_BASEMOD) - (theirs->role == MRW_FOLDER_BASEMOD)},
        {MRW_RULE_OWN_DOCUMENT, a->is_own_document - b->is_own_document},
        {MRW_RULE_CORE, (mine->core > 0) - (theirs->core > 0)},
        {MRW_RULE_LATER_CORE, mine->core - theirs->core},
        /* The player's own document may name an image, so a map that was downloaded must wait. */
        {MRW_RULE_MAP, a->is_image && b->is_image ? 0 : a->in_map_archive - b->in_map_archive},
        {MRW_RULE_ACTIVE,
         (mine->role != MRW_FOLDER_INACTIVE) - (theirs->role != MRW_FOLDER_INACTIVE)},
        {MRW_RULE_NOT_DOWNLOADED, !mine->downloaded - !theirs->downloaded},
        {MRW_RULE_MAP, a->in_map_archive - b->in_map_archive},
        {MRW_RULE_SEARCH_ORDER, mine->search_order - theirs->search_order},
        {MRW_RULE_LOOSE, (here->kind == MRW_PLACE_FOLDER) - (there->kind == MRW_PLACE_FOLDER)},
        {MRW_RULE_ARCHIVE_NAME, compare_archive_names(here->archive, there->archive)},
        {MRW_RULE_ARCHIVE_KIND, (int)here->kind - (int)there->kind},
        {MRW_RULE_FORMAT, a->format - b->format},
        {MRW_RULE_ROOT, (int)there->root - (int)here->root},
        /* The order of a folder's entries is arbitrary, so only an archive's counts. */
        {MRW_RULE_LATER_ENTRY,
         here == there && mrw_is_packed(here) ? (int)(a->entry - b->entry) : 0},
        /* Were it to count across places, three candidates could beat each other in a circle. */
        {MRW_RULE_CASE, here == there ? a->case_matches - b->case_matches : 0},
        {MRW_RULE_SPELLING, here == there ? strcmp(a->candidate.name, b->candidate.name)
                                          : strcmp(here->label, there->label)},
        {MRW_RULE_NONE, 0},
    };
    size_t first = 0;
    while (rules[first].verdict == 0 && rules[first].rule != MRW_RULE_NONE)
        first++;
    *rule = rules[first].rule;
    return rules[first].verdict;
}

static int best_first(const void *a, const void *b)
{
    mrw_rule rule;
    return compare_matches(b, a, &rule);
}

/* A document that someone chose may restyle anything. Any other must rank as high as its model,
 * and a download, even the map's, restyles only a download. */
static bool may_restyle(const mrw_match *document, const mrw_match *model)
{
    const mrw_priority *priority = &document->place->priority;
    if (priority->pure || priority->role >= MRW_FOLDER_BASEMOD || document->is_own_document ||
        priority->core)
        return true;
    mrw_rule rule;
    return (!priority->downloaded || model->place->priority.downloaded) &&
           (compare_matches(document, model, &rule) > 0 || rule > MRW_RULE_NOT_DOWNLOADED);
}

/* From a request to its candidates, best first. */

/* Each is best first. */
static const char *const IMAGE_FORMATS[] = {".png", ".tga", ".jpg", ".jpeg", ".pcx", ".bmp", NULL};
static const char *const DECODED_FORMATS[] = {".png", ".tga", NULL};
static const char *const SOUND_FORMATS[] = {".wav", ".ogg", ".opus", NULL};
#define NAMED_FORMAT 1 /* the score of the very ending that was asked for */

/* A search for the names that would satisfy a request. It borrows its strings. */
typedef struct query {
    const char *name;
    size_t stem_length;
    const char *ending;         /* NULL if only one of `formats` will do */
    const char *const *formats; /* the endings that will do as well; may be NULL */
    uint32_t hash, next;        /* `next` is the number of the entry that the search has reached */
} query;

/* -1 if it is none of them. */
static int32_t find_format(const char *const *formats, const char *ending)
{
    for (int32_t i = 0; formats && formats[i]; i++) {
        if (mrw_equal_ignoring_case(ending, formats[i]))
            return i;
    }
    return -1;
}

static query start_query(const mrw_index *index, const char *name, const char *const *formats)
{
    assert(index->buckets);
    const char *ending = name + mrw_stem_length(name);
    /* A material's image must be one that can be decoded. A DDS counts only where it is named. */
    if (formats == IMAGE_FORMATS &&
        (find_format(DECODED_FORMATS, ending) >= 0 || mrw_has_ending(name, ".dds")))
        formats = DECODED_FORMATS;
    else if (formats && find_format(formats, ending) < 0)
        ending = NULL; /* a bare name may hold a dot of its own */
    size_t stem_length = ending ? (size_t)(ending - name) : strlen(name);
    uint32_t hash = mrw_hash_stem(name, stem_length);
    return (query){name,    stem_length, ending,
                   formats, hash,        index->buckets[hash & index->bucket_mask]};
}

static bool has_wanted_name(const query *wanted, const char *name, int32_t *format)
{
    for (size_t i = 0; i < wanted->stem_length; i++) {
        if (mrw_fold_case(name[i]) != mrw_fold_case(wanted->name[i]))
            return false;
    }
    const char *ending = name + wanted->stem_length;
    bool is_named = wanted->ending && mrw_equal_ignoring_case(ending, wanted->ending);
    int32_t position = find_format(wanted->formats, ending);
    *format = is_named ? NAMED_FORMAT : -position;
    return is_named || position >= 0;
}

static bool next_match(const mrw_game *game, query *wanted, mrw_match *match)
{
    while (wanted->next) {
        uint32_t number = wanted->next;
        const mrw_link *link = &game->index.links[number];
        const mrw_place *place = &game->index.places[link->place];
        wanted->next = link->next;
        int32_t format;
        if (link->hash != wanted->hash ||
            !has_wanted_name(wanted, place->text + link->name, &format))
            continue;
        const char *name = place->text + link->name;
        *match = (mrw_match){
            .candidate = {name, place->label, place->path, place->kind, place->priority.block,
                          MRW_RULE_NONE},
            .place = place,
            .entry = mrw_listing_entries(place->listing) + (number - place->first_entry),
            .in_map_archive = place == game->map_archive,
            .case_matches = strncmp(name, wanted->name, strlen(wanted->name)) == 0,
            .format = format,
        };
        return true;
    }
    return false;
}

/* Its place is NULL if none can be read. */
static mrw_match find_best(const mrw_game *game, query wanted, bool skips_downloads)
{
    mrw_match best = {0};
    for (mrw_match match; next_match(game, &wanted, &match);) {
        if (match.candidate.block == MRW_BLOCK_NONE &&
            !(skips_downloads && match.place->priority.downloaded) &&
            (!best.place || best_first(&match, &best) < 0))
            best = match;
    }
    return best;
}

static void find_model(mrw_game *game, const char *companion_of, query wanted)
{
    mrw_lookup *lookup = &game->lookup;
    char name[MRW_NAME_SIZE];
    lookup->model.place = NULL;
    if (mrw_has_ending(wanted.name, ".mat"))
        wanted.ending = ".mdl";
    else if (companion_of && !mrw_normalize_name(companion_of, name))
        wanted = start_query(&game->index, name, NULL);
    else
        return;
    lookup->own_model = lookup->model = find_best(game, wanted, false);
    if (!lookup->restyles || !lookup->model.place || !lookup->model.place->priority.downloaded)
        return;
    mrw_match own = find_best(game, wanted, true);
    if (own.place)
        lookup->own_model = own;
}

static void relate_to_model(const mrw_lookup *lookup, mrw_match *match)
{
    match->is_own_document = lookup->restyles && match->place->priority.keeps_own_documents;
    if (!lookup->model.place || match->candidate.block != MRW_BLOCK_NONE)
        return;
    if (!lookup->restyles)
        match->beside_its_model = match->place == lookup->model.place;
    else if (!may_restyle(match, mrw_restyled_model(lookup, match)))
        match->candidate.block = MRW_BLOCK_MODEL;
}

/* The player's own documents name the stock images, so a server could restyle a model by one. */
static void protect_stock_image(const mrw_lookup *lookup, mrw_match *match)
{
    const mrw_priority *priority = &match->place->priority;
    if (match->candidate.block == MRW_BLOCK_NONE && priority->downloaded && !priority->pure &&
        mrw_stock_image_find(lookup->name) >= 0)
        match->candidate.block = MRW_BLOCK_STOCK_IMAGE;
}

/* Rescans if a file has been saved since the last scan: any, or with a `name`, one of its stem. */
static bool notice_saved_files(mrw_game *game, const char *name, mrw_error *error)
{
    uint32_t hash = game->pending && name ? mrw_hash_stem(name, mrw_stem_length(name)) : 0;
    for (mrw_pending_file **link = &game->pending; *link;) {
        if ((name && (*link)->hash != hash) ||
            mrw_disk_examine((*link)->path).kind != MRW_DISK_FILE)
            link = &(*link)->next;
        else if (mrw_game_rescan(game, error))
            *link = (*link)->next;
        else
            return false;
    }
    return true;
}

bool mrw_look_up(mrw_game *game, const mrw_file_request *request, bool is_sound, mrw_error *error)
{
    mrw_lookup *lookup = &game->lookup;
    const char *const *formats = is_sound            ? SOUND_FORMATS
                                 : request->is_image ? IMAGE_FORMATS
                                                     : NULL;
    const char *path = request->path + (formats && mrw_is_separator(*request->path));
    const char *flaw = mrw_normalize_name(path, lookup->name);
    lookup->count = 0;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "the name %s", flaw);
    if (!notice_saved_files(game, lookup->name, error))
        return false;
    query wanted = start_query(&game->index, lookup->name, formats);
    lookup->is_image = formats == IMAGE_FORMATS;
    lookup->restyles =
        mrw_has_ending(lookup->name, ".mat") ||
        (request->companion_of && (request->is_image || mrw_has_ending(lookup->name, ".txt")));
    find_model(game, request->companion_of, wanted);

    uint32_t count = 0;
    for (mrw_match match; next_match(game, &wanted, &match);) {
        if (!MRW_RESERVE(&game->desc.allocator, lookup->matches, lookup->capacity, count + 1,
                         error))
            return false;
        match.is_image = lookup->is_image;
        relate_to_model(lookup, &match);
        protect_stock_image(lookup, &match);
        lookup->matches[count++] = match;
    }
    if (count > 1)
        qsort(lookup->matches, count, sizeof *lookup->matches, best_first);
    for (uint32_t i = 0; i + 1 < count; i++)
        compare_matches(&lookup->matches[i], &lookup->matches[i + 1],
                        &lookup->matches[i].candidate.rule);
    lookup->count = count;
    return true;
}

const mrw_match *mrw_lookup_winner(const mrw_lookup *lookup, mrw_error *error)
{
    const mrw_match *best = lookup->count > 0 ? lookup->matches : NULL;
    if (best && best->candidate.block == MRW_BLOCK_NONE)
        return best;
    if (best)
        mrw_set_error(error, MRW_ERROR_NOT_FOUND, "the one in %.400s is blocked, since it %s",
                      best->candidate.place, mrw_block_text(best->candidate.block));
    else if (error)
        *error = (mrw_error){MRW_ERROR_NOT_FOUND, "the game has no such file"};
    return NULL;
}

bool mrw_would_win_in(const mrw_game *game, const char *folder)
{
    mrw_place place = {.kind = MRW_PLACE_FOLDER, .label = folder, .folder = folder, .archive = ""};
    place.priority = folder_priority(game, &place);
    mrw_match newcomer = {
        .candidate = {.name = game->lookup.name, .block = find_block(game, &place.priority)},
        .place = &place,
        .is_image = game->lookup.is_image,
        .format = NAMED_FORMAT};
    relate_to_model(&game->lookup, &newcomer);
    const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
    return newcomer.candidate.block == MRW_BLOCK_NONE &&
           (!winner || best_first(&newcomer, winner) <= 0);
}

void mrw_find_map_archive(mrw_game *game)
{
    game->lookup.count = 0;
    game->map_archive = NULL;
    const mrw_place *place =
        *game->map ? find_best(game, start_query(&game->index, game->map, NULL), false).place
                   : NULL;
    /* Within a mod, its author's order of archives holds. */
    if (place && place->kind != MRW_PLACE_FOLDER && place->priority.role < MRW_FOLDER_BASEMOD)
        game->map_archive = place;
}

/* Asking a game what it holds. */

static bool find(mrw_game *game, const mrw_file_request *request, bool is_sound, mrw_error *error)
{
    game->lookup.count = 0;
    if (!request || !request->path)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        is_sound ? "name a sound" : "give the request a path");
    return (mrw_look_up(game, request, is_sound, error) &&
            mrw_lookup_winner(&game->lookup, error)) ||
           MRW_FAIL_IN(error, "%.400s", request->path);
}

bool mrw_game_find(mrw_game *game, const mrw_file_request *request, mrw_error *error)
{
    return find(game, request, false, error);
}

bool mrw_game_find_sound(mrw_game *game, const char *name, mrw_error *error)
{
    return find(game, &(mrw_file_request){.path = name}, true, error);
}

const mrw_candidate *mrw_game_get_candidate(const mrw_game *game, uint32_t index)
{
    return index < game->lookup.count ? &game->lookup.matches[index].candidate : NULL;
}

static int in_order(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = mrw_compare_names(first, second);
    return order ? order : strcmp(first, second);
}

/* The names that mrw_game_list is to visit. It owns copies, since a visitor may rescan. */
typedef struct name_list {
    mrw_arena arena;
    const char **names;
    uint32_t count, capacity;
} name_list;

static bool gather_names(const mrw_index *index, const char *folder, const char *ending,
                         name_list *list, mrw_error *error)
{
    size_t length = strlen(folder);
    for (uint32_t number = 1; number <= index->entry_count; number++) {
        const mrw_place *place = &index->places[index->links[number].place];
        const char *name = place->text + index->links[number].name;
        if (place->priority.block || !mrw_starts_ignoring_case(name, folder) ||
            (length > 0 && name[length] != '/') || !mrw_has_ending(name, ending))
            continue;
        const char *copy = mrw_arena_copy_text(&list->arena, name, SIZE_MAX, error);
        if (!copy || !MRW_RESERVE(list->arena.allocator, list->names, list->capacity,
                                  list->count + 1, error))
            return false;
        list->names[list->count++] = copy;
    }
    if (list->count > 1)
        qsort((void *)list->names, list->count, sizeof *list->names, in_order);
    return true;
}

static bool visit_names(mrw_game *game, const name_list *list, mrw_name_visitor *visit, void *user,
                        mrw_error *error)
{
    for (uint32_t i = 0; i < list->count; i++) {
        char name[MRW_NAME_SIZE];
        if ((i > 0 && mrw_equal_ignoring_case(list->names[i], list->names[i - 1])) ||
            mrw_normalize_name(list->names[i], name))
            continue;
        if (!mrw_look_up(game, &(mrw_file_request){.path = name}, false, error))
            return false;
        const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
        if (winner && !visit(user, memcpy(name, winner->candidate.name, strlen(name))))
            break;
    }
    return true;
}

bool mrw_game_list(mrw_game *game, const char *folder, const char *ending, mrw_name_visitor *visit,
                   void *user, mrw_error *error)
{
    if (!visit)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the listing a visitor");
    char normalized[MRW_NAME_SIZE] = "";
    const char *flaw = folder && *folder ? mrw_normalize_name(folder, normalized) : NULL;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%.400s: the name %s", folder, flaw);
    name_list list = {.arena.allocator = &game->desc.allocator};
    bool listed = notice_saved_files(game, NULL, error) &&
                  gather_names(&game->index, normalized, ending ? ending : "", &list, error) &&
                  visit_names(game, &list, visit, user, error);
    mrw_release(list.arena.allocator, (void *)list.names);
    mrw_arena_release(&list.arena);
    return listed;
}
