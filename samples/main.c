/* marrow-samples: writes every generated model, and a scene that shows them, into a folder. */
#include "demo.h"
#include "samples.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: marrow-samples DIR\n"
    "Writes the sample models and the scene demo.json into DIR.\n\n"
    "Example: marrow-samples demo && marrow render demo/demo.json -o demo.png\n";

static bool complain(const char *name)
{
    fprintf(stderr, "marrow-samples: cannot write %s: %s\n", name, strerror(errno));
    return false;
}

static bool save(const mrw_memory_file *contents)
{
    mrw_error error;
    if (mrw_replace_file(contents->name, contents->data, contents->size, &error))
        return true;
    fprintf(stderr, "marrow-samples: %s\n", error.message);
    return false;
}

static bool save_models(sample_files (*generate)(uint32_t), uint32_t count)
{
    bool saved = true;
    for (uint32_t kind = 0; saved && kind < count; kind++) {
        sample_files model = generate(kind);
        for (size_t i = 0; saved && i < model.count; i++)
            saved = save(&model.files[i]);
        sample_files_free(&model);
    }
    return saved;
}

static bool save_demo(const char *name)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return complain(name);
    sample_print_demo(stream);
    bool saved = fclose(stream) == 0 ? save(&(mrw_memory_file){name, text, size}) : complain(name);
    free(text);
    return saved;
}

static bool enter(const char *folder)
{
    return ((mkdir(folder, 0777) == 0 || errno == EEXIST) && chdir(folder) == 0) ||
           complain(folder);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return 0;
    }
    if (argc != 2 || argv[1][0] == '-') {
        fputs(usage, stderr);
        return 2;
    }
    bool saved = enter(argv[1]) && save_models(sample_player, SAMPLE_PLAYER_COUNT) &&
                 save_models(sample_heavy_player, 1) &&
                 save_models(sample_weapon, SAMPLE_WEAPON_COUNT) && save_models(sample_pistol, 1) &&
                 save_models(sample_prop, SAMPLE_PROP_COUNT) &&
                 save_models(sample_scenery, SAMPLE_SCENERY_COUNT) && save_demo("demo.json");
    return saved ? 0 : 1;
}
