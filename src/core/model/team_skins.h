/* The skins of team-coloured textures, one for each pair of colours, within a budget.
 *
 * Skins that a scene keeps drawing stay, whatever the budget. Past it, a new pair first takes the
 * place of idle skins, and then that of its texture's oldest one, so that colours which change each
 * frame use no more memory than steady ones. */
#ifndef MRW_MODEL_TEAM_SKINS_H
#define MRW_MODEL_TEAM_SKINS_H

#include "core/model/model.h"

/* A skin that this many passes did not use is idle. */
#define MRW_IDLE_PASSES 16u

/* Owned by mrw_team_skins. One that lost its place stays without a slot until it is idle: if its
 * colours come back, it was wanted after all, and displaces no other. */
typedef struct mrw_team_skin {
    mrw_skin_slot slot;
    mrw_team_colors colors;
    uint32_t last_pass;
    mrw_texture *texture;
    struct mrw_team_skin *next; /* of that texture */
    struct mrw_team_skin *older, *newer;
} mrw_team_skin;

typedef struct mrw_team_skins {
    mrw_device *device; /* a new one needs these three set */
    mrw_skin_pages *pages;
    uint64_t budget;

    uint64_t bytes;
    uint32_t pass;      /* counts them */
    uint32_t view_pass; /* the first of the open views; what was drawn since may be drawn again */
    mrw_team_skin *oldest, *newest;
} mrw_team_skins;

/* Also drops idle skins, oldest first, as far as they pass the budget. */
void mrw_team_skins_begin_pass(mrw_team_skins *skins, bool begins_view);

/* NULL if memory runs out. If its slot is empty, fill it and call mrw_team_skins_filled. */
mrw_team_skin *mrw_team_skins_find(mrw_team_skins *skins, mrw_texture *texture,
                                   mrw_team_colors colors, mrw_error *error);
void mrw_team_skins_filled(mrw_team_skins *skins, const mrw_team_skin *skin);

/* Nothing queued may use the texture. */
void mrw_team_skins_evict(mrw_team_skins *skins, mrw_texture *texture);

#endif
