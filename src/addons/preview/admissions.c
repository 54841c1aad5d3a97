#include "addons/preview/admissions.h"

static void follow_session(mrw_admissions *admissions, const mrw_model_cache *cache,
                           mrw_claims *claims)
{
    if (admissions->session != cache->session)
        *admissions = (mrw_admissions){.session = cache->session};
    if (claims && claims->session != cache->session)
        *claims = (mrw_claims){.session = cache->session};
}

/* Gives the count if the model is not among them. */
static uint32_t find(const mrw_admissions *admissions, mrw_model_id id)
{
    uint32_t i = 0;
    while (i < admissions->count && (admissions->models[i].index != id.index ||
                                     admissions->models[i].generation != id.generation))
        i++;
    return i;
}

static bool has_texture_companion(const mrw_model *model)
{
    mrw_mdl_header header;
    memcpy(&header, model->file.data, sizeof header);
    return model->info.texture_count > 0 &&
           (header.textures.count == 0 || header.textures.offset == 0);
}

uint32_t mrw_admissions_spent(const mrw_admissions *admissions, const mrw_model_cache *cache)
{
    return admissions->session == cache->session ? admissions->spent : 0;
}

bool mrw_admissions_has(const mrw_admissions *admissions, mrw_model_id id)
{
    return find(admissions, id) < admissions->count;
}

bool mrw_admissions_add(mrw_admissions *admissions, const mrw_model_cache *cache, mrw_model_id id)
{
    follow_session(admissions, cache, NULL);
    if (mrw_admissions_has(admissions, id))
        return true;
    uint32_t cost = has_texture_companion(mrw_cache_get(cache, id, NULL)) ? 2 : 1;
    if (admissions->spent + cost > MRW_MAX_PREVIEW_FILES)
        return false;
    admissions->spent += cost;
    admissions->models[admissions->count++] = id;
    return true;
}

void mrw_admissions_claim(mrw_admissions *admissions, const mrw_model_cache *cache,
                          mrw_claims *claims, mrw_model_id id)
{
    follow_session(admissions, cache, claims);
    uint32_t i = find(admissions, id);
    if (i < admissions->count && !claims->held[i]) {
        claims->held[i] = true;
        admissions->users[i]++;
    }
}

uint32_t mrw_admissions_leave(mrw_admissions *admissions, const mrw_model_cache *cache,
                              mrw_claims *claims, mrw_model_id unused[MRW_MAX_PREVIEW_FILES])
{
    follow_session(admissions, cache, claims);
    uint32_t count = 0;
    for (uint32_t i = 0; i < admissions->count; i++) {
        if (claims->held[i] && --admissions->users[i] == 0)
            unused[count++] = admissions->models[i];
        claims->held[i] = false;
    }
    return count;
}
