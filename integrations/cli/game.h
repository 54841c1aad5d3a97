/* --game and the options that go with it, which the verbs share. */
#ifndef MARROW_CLI_GAME_H
#define MARROW_CLI_GAME_H

#include "arguments.h"

/* The options' values, which point into argv, and the game that open_game made of them. */
typedef struct game_options {
    const char *directory; /* NULL without --game, and then the files are the disk's */
    const char *base, *map, *language, *hd, *addons, *low_violence, *cache, *replacements;
    const char *core[MAX_LIST_VALUES + 1];
    bool is_exclusive; /* nothing is taken from the disk as the system names it */

    mrw_game *opened;
    mrw_files files;
} game_options;

/* clang-format off */
#define GAME_FLAGS(game)                                                                           \
    {"game", "DIR", "Read through this game's folders and archives", &(game)->directory, 0},       \
    {"base", "NAME", "The base game beside it; valve by default", &(game)->base, 0},               \
    {"core", "FILENAME...", "The game's own archives; later ones rank higher", (game)->core, 0},   \
    {"map", "NAME", "The current map, such as crossfire", &(game)->map, 0},                        \
    {"language", "NAME", "Search folders such as valve_french", &(game)->language, 0},             \
    {"hd", NULL, "Search the _hd folders", &(game)->hd, 0},                                        \
    {"addons", NULL, "Search the _addon folders", &(game)->addons, 0},                             \
    {"low-violence", NULL, "Search the _lv folders", &(game)->low_violence, 0},                    \
    {"cache", "FILE|none", "The index cache; by default in ~/.cache", &(game)->cache, 0}
#define REPLACEMENTS_FLAG(game)                                                                    \
    {"replacements", "usual|all|none", "Replacement skins; all adds Xash3D's folder",              \
     &(game)->replacements, 0}
/* clang-format on */

/* All of these report their failures. Close the game either way, after any renderer. */
bool open_game(game_options *game);
mrw_renderer *create_game_renderer(game_options *game, mrw_renderer_desc desc);
void close_game(game_options *game);

/* Without --game: has the renderer look for images in the game folder that the file `path` lies in,
 * or else in the folder of the file `fallback`. */
void use_game_folder(mrw_renderer *renderer, const game_options *game, const char *path,
                     const char *fallback);

/* Without --game: a preset that lies in a game folder has its images looked for there. */
void use_preset_folder(mrw_renderer *renderer, const game_options *game, const char *path);

/* For what the program reads by itself, rather than through a renderer. It is like read_file. */
char *read_input(const game_options *game, const char *name, size_t limit, size_t *size);

#endif
