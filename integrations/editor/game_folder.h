/* A game's files as the editor needs them: listed, and watched once they have been read. Paths are
 * the game's own, such as "models/w_usp.mdl". It knows no toolkit. */
#ifndef MARROW_EDITOR_GAME_FOLDER_H
#define MARROW_EDITOR_GAME_FOLDER_H

#include <marrow/files.h>

#include <glib.h>

typedef struct game_folder game_folder;

/* Called from the main loop, a moment after images or documents last changed on the disk. */
typedef struct folder_watcher {
    void (*changed)(void *user, bool some_image);
    void *user;
} folder_watcher;

game_folder *game_folder_open(const char *directory, folder_watcher watcher, mrw_log log,
                              mrw_error *error);

/* NULL is ignored. */
void game_folder_close(game_folder *folder);

/* For a renderer. */
mrw_files game_folder_files(game_folder *folder);

/* Each looks at the disk again, and gives paths for g_strfreev. The stock images come last. */
char **game_folder_list_models(game_folder *folder);
char **game_folder_list_presets(game_folder *folder);
char **game_folder_list_images(game_folder *folder);

/* For g_free. NULL if it is missing, unreadable or larger than the limit. */
void *game_folder_read_image(game_folder *folder, const char *path, size_t limit, uint64_t *size);

/* What find_game_folder gives for a model on the disk, as an absolute path for g_free. */
char *game_folder_of(const char *model_file);

/* The game's path for a file on the disk, for g_free; NULL if the game does not find it there. */
char *game_folder_path_of(game_folder *folder, const char *file);

#endif
