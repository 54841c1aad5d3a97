/* The verb `check`, and where a material's images are looked for. */
#ifndef MARROW_CLI_CHECK_H
#define MARROW_CLI_CHECK_H

#include "cli.h"

exit_status run_check(int argc, char **argv);

/* Without --game: has the renderer look for images in the game folder that the file `path` lies in,
 * or else in the folder of the file `fallback`. Reports a failure. */
bool use_game_folder(mrw_renderer *renderer, const char *path, const char *fallback);

#endif
