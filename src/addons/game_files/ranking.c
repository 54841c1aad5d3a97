#include "addons/game_files/ranking.h"

#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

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
        [MRW_RULE_FORMAT] = "has the preferred image format",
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
    };
    return (size_t)block < MRW_COUNT_OF(texts) ? texts[block] : NULL;
}

/* More is better. It is 0 for the rules that only a comparison can apply. */
static int32_t score(const mrw_contender *contender, mrw_rule rule)
{
    const mrw_place *place = contender->place;
    const mrw_standing *standing = &place->standing;
    switch (rule) {
    case MRW_RULE_USABLE:
        return contender->shown.block == MRW_BLOCK_NONE;
    case MRW_RULE_COMPANION:
        return contender->beside_its_model;
    case MRW_RULE_PURE:
        return standing->pure;
    case MRW_RULE_MOD:
        return standing->role == MRW_FOLDER_MOD;
    case MRW_RULE_BASEMOD:
        return standing->role == MRW_FOLDER_BASEMOD;
    case MRW_RULE_OWN_DOCUMENT:
        return contender->is_own_document;
    case MRW_RULE_CORE:
        return standing->core > 0;
    case MRW_RULE_LATER_CORE:
        return standing->core;
    case MRW_RULE_MAP:
        return contender->in_map_archive;
    case MRW_RULE_ACTIVE:
        return standing->role != MRW_FOLDER_INACTIVE;
    case MRW_RULE_NOT_DOWNLOADED:
        return !standing->downloaded;
    case MRW_RULE_SEARCH_ORDER:
        return standing->search_order;
    case MRW_RULE_LOOSE:
        return place->kind == MRW_PLACE_FOLDER;
    case MRW_RULE_ARCHIVE_KIND:
        return (int32_t)place->kind;
    case MRW_RULE_FORMAT:
        return contender->format;
    case MRW_RULE_ROOT:
        return -(int32_t)place->root;
    case MRW_RULE_CASE:
        return contender->case_matches;
    default:
        return 0;
    }
}

/* The order of a folder's entries is the disk's whim, so only an archive's counts. */
static int compare_entries(const mrw_contender *a, const mrw_contender *b)
{
    bool ordered = a->place->kind == MRW_PLACE_PAK || a->place->kind == MRW_PLACE_PK3;
    return ordered && a->place == b->place ? (int)(a->entry - b->entry) : 0;
}

static int apply(mrw_rule rule, const mrw_contender *a, const mrw_contender *b)
{
    switch (rule) {
    case MRW_RULE_ARCHIVE_NAME:
        return mrw_compare_archive_names(a->place->archive, b->place->archive);
    case MRW_RULE_LATER_ENTRY:
        return compare_entries(a, b);
    case MRW_RULE_CASE:
        /* Were it to count across places, three candidates could beat each other in a circle. */
        return a->place == b->place ? score(a, rule) - score(b, rule) : 0;
    case MRW_RULE_SPELLING:
        return a->place == b->place ? strcmp(a->shown.name, b->shown.name)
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

int mrw_compare_contenders(const mrw_contender *a, const mrw_contender *b, mrw_rule *rule)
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
    return mrw_compare_contenders(b, a, &rule);
}

void mrw_rank_contenders(mrw_contender *contenders, uint32_t count)
{
    if (count > 1)
        qsort(contenders, count, sizeof *contenders, best_first);
    for (uint32_t i = 0; i < count; i++) {
        contenders[i].shown.rule = MRW_RULE_NONE;
        if (i + 1 < count)
            mrw_compare_contenders(&contenders[i], &contenders[i + 1], &contenders[i].shown.rule);
    }
}

/* A document that someone chose may restyle anything. Any other must stand as high as its model. */
bool mrw_may_restyle(const mrw_contender *document, const mrw_contender *model)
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
