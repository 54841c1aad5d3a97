/* Loads the plugin as an engine would, knowing nothing of Marrow. Usage: plugin_host
 * PLUGIN MODEL */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    void *plugin = dlopen(argv[1], RTLD_NOW);
    void *symbol = plugin ? dlsym(plugin, "plugin_count_draw_calls") : NULL;
    if (!symbol) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    int (*count_draw_calls)(const char *path);
    memcpy(&count_draw_calls, &symbol, sizeof symbol);
    int calls = count_draw_calls(argv[2]);
    printf("%d draw calls\n", calls);
    return dlclose(plugin) == 0 && calls == 2 ? 0 : 1;
}
