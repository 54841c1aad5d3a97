/* Images that stand in for a model's skins with no document. A hook finds them, and each becomes a
 * material that lies under any other. */
#ifndef MRW_MATERIAL_REPLACEMENT_H
#define MRW_MATERIAL_REPLACEMENT_H

#include "core/material/catalog.h"
#include "core/material/material.h"
#include "core/model/model.h"

typedef enum mrw_skin_map {
    MRW_MAP_COLOR,
    MRW_MAP_NORMAL,
    MRW_MAP_SPECULAR,
    MRW_MAP_COUNT
} mrw_skin_map;

/* One texture, and what the hook found for it. The search's arena holds its strings. */
typedef struct mrw_found_skin {
    mrw_texture_info texture;
    mrw_name_keys keys;

    const char *paths[MRW_MAP_COUNT]; /* checked; without the first, nothing replaces it */
    mrw_skin_convention convention;
    bool green_points_down; /* in the normal map */
    /* What s and t are divided by: above 0, that many times the image's size; below, that many
     * times the texture's; 0, the texture's. */
    float scale[2];
} mrw_found_skin;

/* A copy of all that the hook needs, since a file callback may unload the model. Whoever begins it
 * releases the arena. */
struct mrw_skin_search {
    const mrw_game_files *game;
    const mrw_log *log;
    uint32_t conventions;
    mrw_arena arena;
    const char *model_path;
    mrw_found_skin *skins;
    uint32_t skin_count;
};

/* The members down to the arena must be set. */
bool mrw_skin_search_begin(mrw_skin_search *search, const mrw_model *model, mrw_error *error);

/* What replaces one texture. Its model's table of materials owns it. */
typedef struct mrw_replacement {
    mrw_material *material; /* NULL if nothing does */
    mrw_replacement_info info;
    float scale[2];
    uint32_t texture_size[2];
    mrw_surface surface; /* of the last choice */
} mrw_replacement;

/* For a skin that has a path for its colour. The caller releases the material, on failure too. */
bool mrw_replacement_init(mrw_replacement *made, mrw_catalog *catalog, const mrw_found_skin *skin,
                          mrw_error *error);

/* `over`, or without one the replacement's `own` surface, with the image of `own` as its base.
 * Returns `over` if that image is lacking. */
const mrw_surface *mrw_replacement_apply(mrw_replacement *replacement, const mrw_surface *own,
                                         const mrw_surface *over);

#endif
