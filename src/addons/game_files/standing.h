/* From the settings to each place's standing. This is all that a change of mod has to redo. */
#ifndef MRW_GAME_FILES_STANDING_H
#define MRW_GAME_FILES_STANDING_H

#include "addons/game_files/index.h"

typedef struct mrw_precedence {
    mrw_search_path search;
    mrw_names core, pure;
    bool pure_is_exclusive;
    mrw_inactive_mods inactive_mods;
} mrw_precedence;

/* An item of the core or the pure list: "NAME" or "NAME:CHECKSUM". */
typedef struct mrw_listed_archive {
    char name[MRW_NAME_SIZE]; /* empty if it is flawed */
    bool has_checksum;
    uint32_t checksum;
} mrw_listed_archive;

/* Fails if what follows a colon is no checksum. */
bool mrw_read_listed_archive(const char *item, mrw_listed_archive *archive, mrw_error *error);

/* A checksum alone finds a .pk3. A .pak needs its name too, or every one would have to be read. */
bool mrw_is_listed_archive(const mrw_place *place, const mrw_listed_archive *archive);

void mrw_stand_places(mrw_place *places, uint32_t count, const mrw_precedence *precedence);

#endif
