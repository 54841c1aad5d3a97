/* The tools as hosts of the library: the game that --game names, a renderer, and GL. */
#ifndef MARROW_CLI_HOST_H
#define MARROW_CLI_HOST_H

#include "arguments.h"
#include "disk.h"

/* What has been opened so far, which it owns. Start it zeroed. */
typedef struct cli_host {
    mrw_game *game; /* NULL without --game, and then the files are the disk's */
    mrw_files files;
    mrw_renderer *renderer;
    mrw_offscreen *offscreen;
} cli_host;

/* clang-format off */
#define GAME_FLAGS                                                                                 \
    {"game", "DIR", "Read through this game's folders and archives"},                              \
    {"base", "NAME", "The base game beside it; valve by default"},                                 \
    {"core", "FILENAME...", "The game's own archives; later ones rank higher"},                    \
    {"map", "NAME", "The current map, such as crossfire"},                                         \
    {"language", "NAME", "Search folders such as valve_french"},                                   \
    {"hd", NULL, "Search the _hd folders"},                                                        \
    {"addons", NULL, "Search the _addon folders"},                                                 \
    {"low-violence", NULL, "Search the _lv folders"},                                              \
    {"cache", "FILE|none", "The index cache; by default in ~/.cache"}
#define REPLACEMENTS_FLAG                                                                          \
    {"replacements", "usual|all|none", "Replacement skins; all adds Xash3D's folder"}
#define BACKEND_FLAG {"backend", "NAME", "osmesa or egl, or wgl on Windows; the default tries each"}
/* clang-format on */

mrw_offscreen_api backend_option(void);

/* A failure of these three ends the program. The second opens the game too, and puts the renderer's
 * log on standard error. */
void open_game(cli_host *host, bool allows_disk_paths);
void open_renderer(cli_host *host, mrw_renderer_desc desc);
void start_gl(cli_host *host, const mrw_offscreen_desc *desc);

void close_host(cli_host *host);

/* Reports a failure, and returns NULL. `second_path` may be NULL; it is tried if there is no file
 * at `path`. */
const mrw_model_info *load_model(const cli_host *host, const char *path, const char *second_path,
                                 mrw_model_id *model);

/* Without --game: has the renderer look for images in the game folder that the file `path` lies in,
 * or else in the folder of the file `fallback`. */
void use_game_folder(const cli_host *host, const char *path, const char *fallback);

/* Without --game: a preset that lies in a game folder has its images looked for there. */
void use_preset_folder(const cli_host *host, const char *path);

/* For what the program reads by itself, rather than through a renderer. It is like read_file. */
char *read_input(const cli_host *host, const char *name, size_t limit, size_t *size);

#endif
