/* Runs a script of one's own in the engine, for looking into a problem. */
#include "harness/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    bool stock = count == 2 && strcmp(arguments[1], "--stock") == 0;
    if (count > 1 && !stock) {
        fputs("Usage: marrow-engine-play [--stock] < SCRIPT\n", stderr);
        return 2;
    }
    engine_prepare("engine_play");
    for (char line[512]; fgets(line, sizeof line, stdin);)
        script("%.*s", (int)strcspn(line, "\r\n"), line);
    fputs(engine_run((engine_options){.without_plugin = stock}), stdout);

    char *folder = getcwd(NULL, 0);
    printf("The results are in %s\n", folder);
    free(folder);
    return 0;
}
