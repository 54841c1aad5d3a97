/* The rules that choose among the candidates for a name. */
#ifndef MRW_GAME_FILES_RANKING_H
#define MRW_GAME_FILES_RANKING_H

#include "addons/game_files/index.h"

/* A candidate, with all that the rules ask of it. */
typedef struct mrw_contender {
    mrw_candidate shown;
    const mrw_place *place;
    const mrw_entry *entry;
    bool beside_its_model, is_own_document, in_map_archive, case_matches;
    int32_t format; /* more is better */
} mrw_contender;

/* Positive if `a` wins. `*rule` is the one that decided. */
int mrw_compare_contenders(const mrw_contender *a, const mrw_contender *b, mrw_rule *rule);

/* Puts the best first, and notes in each the rule by which it beats the next. */
void mrw_rank_contenders(mrw_contender *contenders, uint32_t count);

bool mrw_may_restyle(const mrw_contender *document, const mrw_contender *model);

#endif
