/* GoldSrc ignores a failed Initialize, so without a client the proxy must say why and exit. */
#include "game.h"

#include <stdio.h>

int main(void)
{
    game_name_real_client("");
    game_start("marrow-client", NULL);
    game_call(ENTRY_Initialize);
    puts("The game went on.");
    return 0;
}
