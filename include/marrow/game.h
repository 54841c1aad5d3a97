/* A game's files: its folders and archives in one index, with a winner for each name that can be
 * predicted and explained. Give mrw_game_get_files to a renderer, and it reads through them.
 *
 * Names start from the game's folder, ignore ASCII case and take either slash.
 *
 * Threads: one thread at a time. Several renderers on that thread may share a game. */
#ifndef MARROW_GAME_H
#define MARROW_GAME_H

#include <marrow/base.h>
#include <marrow/files.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_game mrw_game;

typedef struct mrw_names {
    const char *const *items;
    uint32_t count;
} mrw_names;

/* Which files of the installation's other mods may be read. */
typedef enum mrw_inactive_mods {
    MRW_INACTIVE_MODS_LISTED, /* those in a core archive, or in one of the pure list */
    MRW_INACTIVE_MODS_NONE,
    MRW_INACTIVE_MODS_ALL
} mrw_inactive_mods;

typedef struct mrw_game_desc {
    const char *directory; /* of the mod, or of the base game. Its parent is the installation. */
    const char *base;      /* the name of the base game's folder. NULL means "valve". */
    /* The game's own archives; later ones rank higher. None means the base game's pak0, pak1... */
    mrw_names core;
    mrw_names other_roots; /* more installations, laid out alike; earlier ones rank higher */

    /* GoldSrc's optional folders, such as cstrike_french, _hd, _addon and _lv. */
    const char *language;
    bool hd, addons, low_violence;
    mrw_inactive_mods inactive_mods;

    /* For tools. What the game lacks, or is named from "./", "../" or "/", is taken from the disk
     * as the system names it. Images still come only from the game. */
    bool allows_disk_paths;

    bool without_cache;
    const char *cache; /* the index cache's file. NULL means one in the user's cache folder. */

    mrw_allocator allocator;
    mrw_log log;                /* is warned of each archive, or part of one, that is skipped */
    mrw_file_observer observer; /* an archive counts as read once it is indexed */
} mrw_game_desc;

MRW_API mrw_game *mrw_game_create_sized(const mrw_game_desc *desc, size_t desc_size,
                                        mrw_error *error);

/* Indexes the game. An archive that the cache knows is not opened. */
static inline mrw_game *mrw_game_create(const mrw_game_desc *desc, mrw_error *error)
{
    return mrw_game_create_sized(desc, sizeof *desc, error);
}

/* Do this after destroying the renderers that read it. NULL is ignored. */
MRW_API void mrw_game_destroy(mrw_game *game);

/* At most 16 of its files can be open at once. A file that is saved where `locate` says is found
 * without a rescan. */
MRW_API mrw_files mrw_game_get_files(mrw_game *game);

/* Settings. They only re-rank what is indexed. A renderer keeps what it has already loaded, so
 * follow them with mrw_change_map. */

/* Such as "crossfire". NULL means none. */
MRW_API bool mrw_game_set_map(mrw_game *game, const char *map, mrw_error *error);

/* The name of a folder of the installation. NULL, or the base game's, means no mod. A folder that
 * was not recognisably a mod, or was not there, is indexed now. */
MRW_API bool mrw_game_set_mod(mrw_game *game, const char *mod, mrw_error *error);

/* A server's archives, best first, as "pak1.pk3" or "cstrike/pak1.pk3". They outrank all others,
 * and if the list is `exclusive` nothing else can be read. An empty list ends both.
 *
 * Here and in the core list, "pak1.pk3:5d41c09a" gives a checksum. Then only an archive with those
 * contents counts, and a .pk3 may have any name. Without one, any file of that name does. */
MRW_API bool mrw_game_set_pure_list(mrw_game *game, mrw_names archives, bool exclusive,
                                    mrw_error *error);

/* Of an archive such as "cstrike/pak1.pk3". A .pak is read whole the first time. */
MRW_API bool mrw_game_get_checksum(mrw_game *game, const char *archive, uint32_t *checksum,
                                   mrw_error *error);

/* Notices what was added, changed or removed, such as after a download. It opens only new and
 * changed archives. On failure the index stays as it was. */
MRW_API bool mrw_game_rescan(mrw_game *game, mrw_error *error);

/* A place is a folder's loose files, or an archive. */
typedef enum mrw_place_kind {
    MRW_PLACE_PAK,
    MRW_PLACE_PK3,
    MRW_PLACE_PK3DIR,
    MRW_PLACE_FOLDER
} mrw_place_kind;

/* Why a candidate cannot be read. */
typedef enum mrw_block {
    MRW_BLOCK_NONE,
    MRW_BLOCK_INACTIVE,   /* its folder is not one that the game searches */
    MRW_BLOCK_IMPURE,     /* it is off an exclusive pure list */
    MRW_BLOCK_MODEL,      /* it is a document that ranks too low to restyle its model */
    MRW_BLOCK_STOCK_IMAGE /* it is a download with the name of a stock image */
} mrw_block;

/* The first rule that tells two candidates apart decides between them. */
typedef enum mrw_rule {
    MRW_RULE_USABLE,
    MRW_RULE_COMPANION,
    MRW_RULE_PURE,
    MRW_RULE_MOD,
    MRW_RULE_BASEMOD,
    MRW_RULE_CORE,
    MRW_RULE_LATER_CORE,
    MRW_RULE_MAP, /* for an image, it applies after MRW_RULE_NOT_DOWNLOADED */
    MRW_RULE_ACTIVE,
    MRW_RULE_NOT_DOWNLOADED,
    MRW_RULE_SEARCH_ORDER,
    MRW_RULE_LOOSE,
    MRW_RULE_ARCHIVE_NAME,
    MRW_RULE_ARCHIVE_KIND,
    MRW_RULE_FORMAT,
    MRW_RULE_ROOT,
    MRW_RULE_LATER_ENTRY,
    MRW_RULE_CASE,
    MRW_RULE_SPELLING,
    MRW_RULE_NONE,        /* no candidate follows */
    MRW_RULE_OWN_DOCUMENT /* applies between MRW_RULE_BASEMOD and MRW_RULE_CORE */
} mrw_rule;

/* Words that follow "it", such as "is loose". NULL for a value that is not of the enum. */
MRW_API const char *mrw_rule_text(mrw_rule rule);
MRW_API const char *mrw_block_text(mrw_block block);

typedef struct mrw_candidate {
    const char *name;       /* as its place spells it */
    const char *place;      /* within the installation: "cstrike", "valve/pak0.pak" or "." */
    const char *place_path; /* the same on the disk */
    mrw_place_kind kind;
    mrw_block block;
    mrw_rule rule; /* by which it beats the next candidate */
} mrw_candidate;

/* Ranks the candidates for a file, and is true if the first can be read. An
 * image's name may have no extension; then formats that Marrow cannot decode take part too. */
MRW_API bool mrw_game_find(mrw_game *game, const mrw_file_request *request, mrw_error *error);

/* The same for a sound, with or without its extension: .wav, .ogg and .opus all take part. */
MRW_API bool mrw_game_find_sound(mrw_game *game, const char *name, mrw_error *error);

/* Those of the last of those two, best first, blocked ones included; then NULL. They last until
 * any other call on the game or its files, but for mrw_game_get_checksum. */
MRW_API const mrw_candidate *mrw_game_get_candidate(const mrw_game *game, uint32_t index);

/* Returns false to end the listing. It may call the game, for anything but mrw_game_destroy. */
typedef bool mrw_name_visitor(void *user, const char *name);

/* Visits, once each and in order, the names that can be read in and below `folder` and that have
 * the `ending`, such as "models" and ".mdl". NULL for either means any. */
MRW_API bool mrw_game_list(mrw_game *game, const char *folder, const char *ending,
                           mrw_name_visitor *visit, void *user, mrw_error *error);

typedef struct mrw_game_info {
    uint32_t archives;        /* in the index */
    uint32_t entries;         /* files in the index, loose ones too */
    uint32_t archives_opened; /* to index them, since the game was created */
    bool reads_pk3;           /* whether Marrow was built with libzip */
} mrw_game_info;

/* Live values, valid until the game is destroyed. */
MRW_API const mrw_game_info *mrw_game_get_info(const mrw_game *game);

MRW_END_DECLARATIONS

#endif
