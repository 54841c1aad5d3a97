#include "addons/game_files/lookup.h"

#include "core/base/base.h"

#include <marrow/authoring.h>

#include <stdlib.h>

/* From the settings to each place's priority. This is all that a change of mod has to redo. */

static mrw_priority folder_priority(const mrw_place *place, const mrw_search_path *search)
{
    uint32_t position = mrw_search_path_find(search, place->folder);
    mrw_priority priority = {.search_order = -(int32_t)position};
    priority.role = position < search->count ? search->folders[position].role : MRW_FOLDER_INACTIVE;
    if (priority.role != MRW_FOLDER_INACTIVE && place->in_downloads)
        priority.role = MRW_FOLDER_DOWNLOADS;
    priority.downloaded = priority.role == MRW_FOLDER_DOWNLOADS || place->in_downloads ||
                          (priority.role == MRW_FOLDER_INACTIVE &&
                           mrw_has_ending(place->folder, MRW_DOWNLOADS_SUFFIX));
    uint32_t game = mrw_search_path_find(search, search->game);
    bool has_mod = game < search->count && search->folders[game].role == MRW_FOLDER_MOD;
    priority.keeps_own_documents =
        !has_mod && priority.role == MRW_FOLDER_PLAIN && place->kind == MRW_PLACE_FOLDER;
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

static void make_pure(mrw_priority *priority, int32_t rank)
{
    priority->pure = rank;
}

bool mrw_read_listed_archive(const char *item, mrw_listed_archive *archive, mrw_error *error)
{
    char given[MRW_NAME_SIZE + 1];
    size_t length = strcspn(item, ":");
    snprintf(given, sizeof given, "%.*s", (int)length, item);
    if (mrw_normalize_name(given, archive->name))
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
                    void (*give)(mrw_priority *, int32_t))
{
    mrw_listed_archive archive;
    mrw_read_listed_archive(item, &archive, NULL);
    bool found = false;
    for (int pass = 0; pass < 2 && !found; pass++) {
        for (mrw_place *place = places; place < places + count; place++) {
            if ((place->priority.role == MRW_FOLDER_INACTIVE) == pass &&
                mrw_is_listed_archive(place, &archive)) {
                give(&place->priority, rank);
                found = true;
            }
        }
    }
}

static mrw_block find_block(const mrw_priority *priority, const mrw_precedence *precedence)
{
    bool excused = precedence->inactive_mods == MRW_INACTIVE_MODS_ALL ||
                   (precedence->inactive_mods == MRW_INACTIVE_MODS_LISTED &&
                    (priority->core || priority->pure));
    if (priority->role == MRW_FOLDER_INACTIVE && !excused)
        return MRW_BLOCK_INACTIVE;
    return precedence->pure_is_exclusive && !priority->pure ? MRW_BLOCK_IMPURE : MRW_BLOCK_NONE;
}

void mrw_assign_priorities(mrw_place *places, uint32_t count, const mrw_precedence *precedence)
{
    for (uint32_t i = 0; i < count; i++)
        places[i].priority = folder_priority(&places[i], &precedence->search);
    const mrw_names *core = &precedence->core, *pure = &precedence->pure;
    for (uint32_t i = 0; core->count == 0 && i < count; i++)
        make_numbered_archive_core(&places[i], precedence->base);
    for (size_t rank = 1; rank <= core->count; rank++)
        promote(places, count, core->items[rank - 1], (int32_t)rank, make_core);
    for (size_t rank = 1; rank <= pure->count; rank++)
        promote(places, count, pure->items[pure->count - rank], (int32_t)rank, make_pure);
    for (uint32_t i = 0; i < count; i++)
        places[i].priority.block = find_block(&places[i].priority, precedence);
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

/* More is better. It is 0 for the rules that only a comparison can apply. */
static int32_t score(const mrw_match *match, mrw_rule rule)
{
    const mrw_place *place = match->place;
    const mrw_priority *priority = &place->priority;
    switch (rule) {
    case MRW_RULE_USABLE:
        return match->candidate.block == MRW_BLOCK_NONE;
    case MRW_RULE_COMPANION:
        return match->beside_its_model;
    case MRW_RULE_PURE:
        return priority->pure;
    case MRW_RULE_MOD:
        return priority->role == MRW_FOLDER_MOD;
    case MRW_RULE_BASEMOD:
        return priority->role == MRW_FOLDER_BASEMOD;
    case MRW_RULE_OWN_DOCUMENT:
        return match->is_own_document;
    case MRW_RULE_CORE:
        return priority->core > 0;
    case MRW_RULE_LATER_CORE:
        return priority->core;
    case MRW_RULE_MAP:
        return match->in_map_archive;
    case MRW_RULE_ACTIVE:
        return priority->role != MRW_FOLDER_INACTIVE;
    case MRW_RULE_NOT_DOWNLOADED:
        return !priority->downloaded;
    case MRW_RULE_SEARCH_ORDER:
        return priority->search_order;
    case MRW_RULE_LOOSE:
        return place->kind == MRW_PLACE_FOLDER;
    case MRW_RULE_ARCHIVE_KIND:
        return (int32_t)place->kind;
    case MRW_RULE_FORMAT:
        return match->format;
    case MRW_RULE_ROOT:
        return -(int32_t)place->root;
    case MRW_RULE_CASE:
        return match->case_matches;
    default:
        return 0;
    }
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

/* The order of a folder's entries is arbitrary, so only an archive's counts. */
static int compare_entries(const mrw_match *a, const mrw_match *b)
{
    bool ordered = a->place->kind == MRW_PLACE_PAK || a->place->kind == MRW_PLACE_PK3;
    return ordered && a->place == b->place ? (int)(a->entry - b->entry) : 0;
}

static int apply(mrw_rule rule, const mrw_match *a, const mrw_match *b)
{
    switch (rule) {
    case MRW_RULE_ARCHIVE_NAME:
        return compare_archive_names(a->place->archive, b->place->archive);
    case MRW_RULE_LATER_ENTRY:
        return compare_entries(a, b);
    case MRW_RULE_CASE:
        /* Were it to count across places, three candidates could beat each other in a circle. */
        return a->place == b->place ? score(a, rule) - score(b, rule) : 0;
    case MRW_RULE_SPELLING:
        return a->place == b->place ? strcmp(a->candidate.name, b->candidate.name)
                                    : strcmp(a->place->label, b->place->label);
    default:
        return score(a, rule) - score(b, rule);
    }
}

static mrw_rule next_rule(mrw_rule rule)
{
    return rule == MRW_RULE_BASEMOD        ? MRW_RULE_OWN_DOCUMENT
           : rule == MRW_RULE_OWN_DOCUMENT ? MRW_RULE_CORE
                                           : rule + 1;
}

/* Positive if `a` wins. `*rule` is the one that decided. */
static int compare_matches(const mrw_match *a, const mrw_match *b, mrw_rule *rule)
{
    for (*rule = MRW_RULE_USABLE; *rule != MRW_RULE_NONE; *rule = next_rule(*rule)) {
        int verdict = apply(*rule, a, b);
        if (verdict != 0)
            return verdict;
    }
    return 0;
}

static int best_first(const void *a, const void *b)
{
    mrw_rule rule;
    return compare_matches(b, a, &rule);
}

/* Puts the best first, and notes in each the rule by which it beats the next. */
static void rank_matches(mrw_match *matches, uint32_t count)
{
    if (count > 1)
        qsort(matches, count, sizeof *matches, best_first);
    for (uint32_t i = 0; i < count; i++) {
        matches[i].candidate.rule = MRW_RULE_NONE;
        if (i + 1 < count)
            compare_matches(&matches[i], &matches[i + 1], &matches[i].candidate.rule);
    }
}

/* A document that someone chose may restyle anything. Any other must rank as high as its model. */
static bool may_restyle(const mrw_match *document, const mrw_match *model)
{
    for (mrw_rule rule = MRW_RULE_PURE; rule != MRW_RULE_LATER_CORE; rule = next_rule(rule)) {
        if (score(document, rule) > 0)
            return true;
    }
    for (mrw_rule rule = MRW_RULE_PURE; rule <= MRW_RULE_NOT_DOWNLOADED; rule++) {
        if (score(document, rule) != score(model, rule))
            return score(document, rule) > score(model, rule);
    }
    return true;
}

/* From a request to its candidates, best first. */

/* Both are best first. Marrow decodes the first two kinds of image. */
static const char *const IMAGE_FORMATS[] = {".png", ".tga", ".jpg", ".jpeg", ".pcx", ".bmp"};
static const char *const SOUND_FORMATS[] = {".wav", ".ogg", ".opus"};
#define DECODED_FORMATS 2
#define NAMED_FORMAT 1 /* the score of the very ending that was asked for */

/* The names that would satisfy a request. It borrows its strings. */
typedef struct query {
    const char *name;
    size_t stem_length;
    uint32_t hash;
    const char *ending;         /* NULL if only one of `formats` will do */
    const char *const *formats; /* the endings that will do as well */
    size_t format_count;
} query;

static query query_file(const char *name)
{
    size_t stem_length = mrw_stem_length(name);
    return (query){name, stem_length, mrw_hash_stem(name, stem_length), name + stem_length, NULL,
                   0};
}

/* `format_count` if it is none of them. */
static size_t find_format(const query *wanted, const char *ending)
{
    size_t i = 0;
    while (i < wanted->format_count && !mrw_equal_ignoring_case(ending, wanted->formats[i]))
        i++;
    return i;
}

/* A bare name may hold a dot of its own. */
static query query_any_format(const char *name, const char *const *formats, size_t count)
{
    query wanted = query_file(name);
    wanted.formats = formats;
    wanted.format_count = count;
    if (find_format(&wanted, wanted.ending) < count)
        return wanted;
    return (query){name, strlen(name), mrw_hash_stem(name, strlen(name)), NULL, formats, count};
}

/* A material's image must be one that can be decoded. */
static query query_image(const char *name)
{
    query wanted = query_any_format(name, IMAGE_FORMATS, MRW_COUNT_OF(IMAGE_FORMATS));
    /* A DDS counts only where it is named. */
    if (mrw_has_ending(name, ".dds") ||
        (wanted.ending && find_format(&wanted, wanted.ending) < DECODED_FORMATS)) {
        wanted = query_file(name);
        wanted.formats = IMAGE_FORMATS;
        wanted.format_count = DECODED_FORMATS;
    }
    return wanted;
}

static bool has_wanted_name(const query *wanted, const char *name, int32_t *format)
{
    for (size_t i = 0; i < wanted->stem_length; i++) {
        if (mrw_fold_case(name[i]) != mrw_fold_case(wanted->name[i]))
            return false;
    }
    const char *ending = name + wanted->stem_length;
    bool is_named = wanted->ending && mrw_equal_ignoring_case(ending, wanted->ending);
    *format = is_named ? NAMED_FORMAT : -(int32_t)find_format(wanted, ending);
    return is_named || (size_t)(-*format) < wanted->format_count;
}

static bool next_match(const mrw_lookup *lookup, const query *wanted, mrw_index_cursor *cursor,
                       mrw_match *match)
{
    while (mrw_index_next(lookup->index, wanted->hash, cursor)) {
        const mrw_place *place = cursor->place;
        const char *name = cursor->name;
        int32_t format;
        if (!has_wanted_name(wanted, name, &format))
            continue;
        *match = (mrw_match){
            .candidate = {name, place->label, place->path, place->kind, place->priority.block,
                          MRW_RULE_NONE},
            .place = place,
            .entry = cursor->entry,
            .in_map_archive = place == lookup->map_archive,
            .case_matches = strncmp(name, wanted->name, strlen(wanted->name)) == 0,
            .format = format,
        };
        return true;
    }
    return false;
}

/* Its place is NULL if none can be read. */
static mrw_match find_best(const mrw_lookup *lookup, const query *wanted)
{
    mrw_match best = {0}, match;
    mrw_rule rule;
    for (mrw_index_cursor cursor = {0}; next_match(lookup, wanted, &cursor, &match);) {
        if (match.candidate.block == MRW_BLOCK_NONE &&
            (!best.place || compare_matches(&match, &best, &rule) > 0))
            best = match;
    }
    return best;
}

static bool is_document(const mrw_lookup *lookup)
{
    return mrw_has_ending(lookup->name, ".mat");
}

static mrw_match find_model(const mrw_lookup *lookup, const char *companion_of, query wanted)
{
    char name[MRW_NAME_SIZE];
    if (is_document(lookup))
        wanted.ending = ".mdl";
    else if (companion_of && !mrw_normalize_name(companion_of, name))
        wanted = query_file(name);
    else
        return (mrw_match){0};
    return find_best(lookup, &wanted);
}

static void relate_to_model(const mrw_lookup *lookup, mrw_match *match)
{
    match->is_own_document = lookup->restyles && match->place->priority.keeps_own_documents;
    if (!lookup->model.place || match->candidate.block != MRW_BLOCK_NONE)
        return;
    if (!lookup->restyles)
        match->beside_its_model = match->place == lookup->model.place;
    else if (!may_restyle(match, &lookup->model))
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

bool mrw_look_up(mrw_lookup *lookup, const mrw_file_request *request, bool is_sound,
                 mrw_error *error)
{
    const char *path =
        request->path + ((request->is_image || is_sound) && mrw_is_separator(*request->path));
    const char *flaw = mrw_normalize_name(path, lookup->name);
    lookup->count = 0;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "the name %s", flaw);
    query wanted = is_sound
                       ? query_any_format(lookup->name, SOUND_FORMATS, MRW_COUNT_OF(SOUND_FORMATS))
                   : request->is_image ? query_image(lookup->name)
                                       : query_file(lookup->name);
    lookup->restyles =
        is_document(lookup) ||
        (request->companion_of && (request->is_image || mrw_has_ending(lookup->name, ".txt")));
    lookup->model = find_model(lookup, request->companion_of, wanted);

    mrw_match match;
    for (mrw_index_cursor cursor = {0}; next_match(lookup, &wanted, &cursor, &match);) {
        if (!MRW_RESERVE(lookup->index->arena.allocator, lookup->matches, lookup->capacity,
                         lookup->count + 1, error)) {
            lookup->count = 0;
            return false;
        }
        relate_to_model(lookup, &match);
        protect_stock_image(lookup, &match);
        lookup->matches[lookup->count++] = match;
    }
    rank_matches(lookup->matches, lookup->count);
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

bool mrw_lookup_would_win(const mrw_lookup *lookup, const mrw_place *place)
{
    mrw_match newcomer = {.candidate = {.name = lookup->name, .block = place->priority.block},
                          .place = place,
                          .format = NAMED_FORMAT};
    relate_to_model(lookup, &newcomer);
    const mrw_match *winner = mrw_lookup_winner(lookup, NULL);
    mrw_rule rule;
    return newcomer.candidate.block == MRW_BLOCK_NONE &&
           (!winner || compare_matches(&newcomer, winner, &rule) >= 0);
}

void mrw_lookup_set_map(mrw_lookup *lookup, const char *map)
{
    lookup->count = 0;
    lookup->map_archive = NULL;
    query wanted = query_file(map);
    const mrw_place *place = *map ? find_best(lookup, &wanted).place : NULL;
    /* Within a mod, its author's order of archives holds. */
    if (place && place->kind != MRW_PLACE_FOLDER && place->priority.role < MRW_FOLDER_BASEMOD)
        lookup->map_archive = place;
}
