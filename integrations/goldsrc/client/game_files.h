/* Reads documents and images through the engine, so that its search paths, its archives and what a
 * server has sent all apply. */
#ifndef MRW_CLIENT_GAME_FILES_H
#define MRW_CLIENT_GAME_FILES_H

#include "abi/client.h"

#include <marrow/files.h>

/* `engine` must stay where it is. */
mrw_files game_files(engine_client_api *engine);

#endif
