/* Finding an installation's places, and listing each. */
#ifndef MRW_GAME_FILES_SCAN_H
#define MRW_GAME_FILES_SCAN_H

#include "addons/game_files/index.h"
#include "addons/game_files/index_cache.h"
#include "addons/game_files/pk3.h"

typedef struct mrw_scan {
    const mrw_installation *installation;
    const mrw_search_path *search;
    const mrw_index_cache *known;
    mrw_libzip **libzip;
    bool repeats_warnings; /* of the archives that are known */

    /* The results. The caller releases the first two, even after a failure. */
    mrw_index index;
    mrw_index_cache learned; /* every archive that is there now, unless its fault may pass */
    uint32_t archives, opened, reused;
} mrw_scan;

/* What cannot be read is logged and skipped. Only memory can fail. */
bool mrw_scan_installation(mrw_scan *scan, mrw_error *error);

#endif
