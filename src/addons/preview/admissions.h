/* The models that previews have added to a renderer in this session, and who still uses each. */
#ifndef MRW_PREVIEW_ADMISSIONS_H
#define MRW_PREVIEW_ADMISSIONS_H

#include "core/model/cache.h"

#include <marrow/preview.h>

/* Zeroed is empty. What it holds about an earlier session counts for nothing. */
typedef struct mrw_admissions {
    uint32_t session;
    uint32_t spent; /* of MRW_MAX_PREVIEW_FILES; a model may take two */
    uint32_t count;
    mrw_model_id models[MRW_MAX_PREVIEW_FILES];
    uint32_t users[MRW_MAX_PREVIEW_FILES];
} mrw_admissions;

/* Which of them one preview uses. Zeroed is none. */
typedef struct mrw_claims {
    uint32_t session;
    bool held[MRW_MAX_PREVIEW_FILES];
} mrw_claims;

uint32_t mrw_admissions_spent(const mrw_admissions *admissions, const mrw_model_cache *cache);

bool mrw_admissions_has(const mrw_admissions *admissions, mrw_model_id id);

/* Counts a model that has just been loaded, unless it is counted. Fails if it does not fit. */
bool mrw_admissions_add(mrw_admissions *admissions, const mrw_model_cache *cache, mrw_model_id id);

/* Notes a use. A model that the host loaded is the host's, and is passed over. */
void mrw_admissions_claim(mrw_admissions *admissions, const mrw_model_cache *cache,
                          mrw_claims *claims, mrw_model_id id);

/* Gives up every claim. Writes the models that nobody uses now, and returns how many there are. */
uint32_t mrw_admissions_leave(mrw_admissions *admissions, const mrw_model_cache *cache,
                              mrw_claims *claims, mrw_model_id unused[MRW_MAX_PREVIEW_FILES]);

#endif
