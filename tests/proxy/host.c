/* Loads the proxy as an engine does: the one that players get, and one with a spy for a plugin. */
#include "game.h"
#include "suites.h"

int main(void)
{
    game_name_real_client("");
    test_hooks();
    test_forwarding("spied-client");
    test_forwarding("marrow-client");
    test_loading("marrow-client");
    return 0;
}
