#include "addons/game_files/lookup.h"

#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"

#include <string.h>

/* Best first. Marrow decodes the first two. */
static const char *const FORMATS[] = {".png", ".tga", ".jpg", ".jpeg", ".pcx", ".bmp"};
#define DECODED_FORMATS 2
#define NAMED_FORMAT 1 /* the score of the very ending that was asked for */

typedef struct query {
    const char *name;
    size_t stem_length;
    uint32_t hash;
    const char *ending;  /* NULL if only `formats` will do */
    size_t format_count; /* of FORMATS, that will do as well */
} query;

static query query_file(const char *name)
{
    size_t stem_length = mrw_stem_length(name);
    return (query){name, stem_length, mrw_hash_stem(name, stem_length), name + stem_length, 0};
}

static size_t find_format(const char *ending)
{
    size_t i = 0;
    while (i < MRW_COUNT_OF(FORMATS) && !mrw_equal_ignoring_case(ending, FORMATS[i]))
        i++;
    return i;
}

/* A material's image must be one that can be decoded, and a bare name may hold a dot of its own. */
static query query_image(const char *name)
{
    query wanted = query_file(name);
    size_t format = find_format(wanted.ending);
    wanted.format_count = format < DECODED_FORMATS ? DECODED_FORMATS : MRW_COUNT_OF(FORMATS);
    if (format < MRW_COUNT_OF(FORMATS))
        return wanted;
    return (query){name, strlen(name), mrw_hash_stem(name, strlen(name)), NULL, format};
}

static bool match(const query *wanted, const char *name, int32_t *format)
{
    for (size_t i = 0; i < wanted->stem_length; i++) {
        if (mrw_fold_case(name[i]) != mrw_fold_case(wanted->name[i]))
            return false;
    }
    const char *ending = name + wanted->stem_length;
    bool is_named = wanted->ending && mrw_equal_ignoring_case(ending, wanted->ending);
    *format = is_named ? NAMED_FORMAT : -(int32_t)find_format(ending);
    return is_named || (size_t)(-*format) < wanted->format_count;
}

static bool next_contender(const mrw_lookup *lookup, const query *wanted, mrw_hit *hit,
                           mrw_contender *contender)
{
    while (mrw_index_next(lookup->index, wanted->hash, hit)) {
        const mrw_place *place = hit->place;
        const char *name = hit->name;
        int32_t format;
        if (!match(wanted, name, &format))
            continue;
        *contender = (mrw_contender){
            .shown = {name, place->label, place->path, place->kind, place->standing.block,
                      MRW_RULE_NONE},
            .place = place,
            .entry = hit->entry,
            .in_map_archive = place == lookup->map_archive,
            .case_matches = strncmp(name, wanted->name, strlen(wanted->name)) == 0,
            .format = format,
        };
        return true;
    }
    return false;
}

/* Its place is NULL if none can be read. */
static mrw_contender find_best(const mrw_lookup *lookup, const query *wanted)
{
    mrw_contender best = {0}, contender;
    mrw_rule rule;
    for (mrw_hit hit = {0}; next_contender(lookup, wanted, &hit, &contender);) {
        if (contender.shown.block == MRW_BLOCK_NONE &&
            (!best.place || mrw_compare_contenders(&contender, &best, &rule) > 0))
            best = contender;
    }
    return best;
}

static bool is_document(const mrw_lookup *lookup)
{
    return mrw_has_ending(lookup->name, ".mat");
}

static mrw_contender find_model(const mrw_lookup *lookup, const char *companion_of, query wanted)
{
    char name[MRW_NAME_SIZE];
    if (is_document(lookup))
        wanted.ending = ".mdl";
    else if (companion_of && !mrw_tidy_name(companion_of, name))
        wanted = query_file(name);
    else
        return (mrw_contender){0};
    return find_best(lookup, &wanted);
}

static void relate_to_model(const mrw_lookup *lookup, mrw_contender *contender)
{
    contender->is_own_document =
        is_document(lookup) && contender->place->standing.keeps_own_documents;
    if (!lookup->model.place || contender->shown.block != MRW_BLOCK_NONE)
        return;
    if (!is_document(lookup))
        contender->beside_its_model = contender->place == lookup->model.place;
    else if (!mrw_may_restyle(contender, &lookup->model))
        contender->shown.block = MRW_BLOCK_MODEL;
}

bool mrw_look_up(mrw_lookup *lookup, const mrw_file_request *request, mrw_error *error)
{
    const char *path = request->path + (request->is_image && mrw_is_separator(*request->path));
    const char *flaw = mrw_tidy_name(path, lookup->name);
    lookup->count = 0;
    if (flaw)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "the name %s", flaw);
    query wanted = request->is_image ? query_image(lookup->name) : query_file(lookup->name);
    lookup->model = find_model(lookup, request->companion_of, wanted);

    mrw_contender contender;
    for (mrw_hit hit = {0}; next_contender(lookup, &wanted, &hit, &contender);) {
        mrw_contender *contenders =
            mrw_reserve(lookup->index->arena.allocator, lookup->contenders, &lookup->capacity,
                        lookup->count + 1, sizeof contender, error);
        if (!contenders) {
            lookup->count = 0;
            return false;
        }
        relate_to_model(lookup, &contender);
        lookup->contenders = contenders;
        contenders[lookup->count++] = contender;
    }
    mrw_rank_contenders(lookup->contenders, lookup->count);
    return true;
}

const mrw_contender *mrw_lookup_winner(const mrw_lookup *lookup, mrw_error *error)
{
    const mrw_contender *best = lookup->count > 0 ? lookup->contenders : NULL;
    if (best && best->shown.block == MRW_BLOCK_NONE)
        return best;
    if (best)
        mrw_set_error(error, MRW_ERROR_NOT_FOUND, "the one in %.400s is blocked, since it %s",
                      best->shown.place, mrw_block_text(best->shown.block));
    else if (error)
        *error = (mrw_error){MRW_ERROR_NOT_FOUND, "the game has no such file"};
    return NULL;
}

bool mrw_lookup_would_win(const mrw_lookup *lookup, const mrw_place *place)
{
    mrw_contender newcomer = {.shown = {.name = lookup->name, .block = place->standing.block},
                              .place = place,
                              .format = NAMED_FORMAT};
    relate_to_model(lookup, &newcomer);
    const mrw_contender *winner = mrw_lookup_winner(lookup, NULL);
    mrw_rule rule;
    return newcomer.shown.block == MRW_BLOCK_NONE &&
           (!winner || mrw_compare_contenders(&newcomer, winner, &rule) >= 0);
}

void mrw_lookup_set_map(mrw_lookup *lookup, const char *map)
{
    lookup->count = 0;
    lookup->map_archive = NULL;
    query wanted = query_file(map);
    const mrw_place *place = *map ? find_best(lookup, &wanted).place : NULL;
    /* Within a mod, its author's order of archives holds. */
    if (place && place->kind != MRW_PLACE_FOLDER && place->standing.role < MRW_FOLDER_BASEMOD)
        lookup->map_archive = place;
}
