/* `marrow check`: every fault of a document, preset or manifest, in the order of its lines. */

#include "game.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

/* One fault of a document. It owns the message. */
typedef struct finding {
    uint32_t line, order;
    mrw_fault_effect effect;
    char *message;
} finding;

/* The faults so far, which it owns. */
typedef struct findings {
    finding *items;
    uint32_t count, capacity, warnings;
} findings;

static void keep_fault(void *user, const mrw_fault *fault)
{
    findings *found = user;
    if (found->count == found->capacity) {
        found->capacity = 2 * found->capacity + 16;
        finding *items = allocate(found->capacity, sizeof *items);
        if (found->items)
            memcpy(items, found->items, found->count * sizeof *items);
        free(found->items);
        found->items = items;
    }
    size_t size = strlen(fault->message) + 1;
    char *message = memcpy(allocate(size, 1), fault->message, size);
    found->items[found->count] = (finding){fault->line, found->count, fault->effect, message};
    found->count++;
    found->warnings += fault->effect == MRW_FAULT_WARNING;
}

static int by_line(const void *a, const void *b)
{
    const finding *first = a, *second = b;
    return first->line != second->line ? (int)first->line - (int)second->line
                                       : (int)first->order - (int)second->order;
}

static void print_fault_count(uint32_t faults)
{
    if (faults == 0)
        printf("no faults");
    else
        printf("%u fault%s", faults, faults == 1 ? "" : "s");
}

/* Frees them. */
static void print_findings(findings *found, const char *path)
{
    static const char *const costs[] = {
        [MRW_FAULT_WARNING] = "warning",
        [MRW_FAULT_IMAGE] = "the image is ignored",
        [MRW_FAULT_MATERIAL] = "the material is ignored",
        [MRW_FAULT_FILE] = "the whole file is ignored",
    };
    if (found->items)
        qsort(found->items, found->count, sizeof *found->items, by_line);
    for (uint32_t i = 0; found->items && i < found->count; i++) {
        fprintf(stderr, "%s (%s)\n", found->items[i].message, costs[found->items[i].effect]);
        free(found->items[i].message);
    }
    free(found->items);

    print_path(path, ": ");
    print_fault_count(found->count - found->warnings);
    if (found->warnings > 0)
        printf(", %u warning%s", found->warnings, found->warnings == 1 ? "" : "s");
    putchar('\n');
}

/* The null id if there is none that loads. */
static mrw_model_id load_model_beside(mrw_renderer *renderer, const char *path)
{
    if (!has_ending(path, ".mat"))
        return (mrw_model_id){0};
    char *model_path = allocate(strlen(path) + 1, 1);
    snprintf(model_path, strlen(path) + 1, "%.*s.mdl", (int)(find_ending(path) - path), path);
    mrw_model_id model = mrw_model_load(renderer, model_path, NULL);
    free(model_path);
    return model;
}

static bool check_file(mrw_renderer *renderer, const char *path)
{
    findings found = {0};
    mrw_check_desc desc = {.path = path,
                           .report = keep_fault,
                           .user = &found,
                           .model = load_model_beside(renderer, path)};
    bool sound = mrw_check_materials(renderer, &desc, NULL);
    print_findings(&found, path);
    return sound;
}

/* The library logs each fault of a replacement skin, and of the document, as it reads them. */
static bool check_model(mrw_renderer *renderer, const char *path)
{
    mrw_model_id model = load_model(renderer, path, NULL);
    if (mrw_model_is_null(model))
        return false;
    uint32_t count = mrw_model_get_info(renderer, model)->texture_count, replaced = 0;
    uint32_t earlier = count_warnings();
    for (uint32_t i = 0; i < count; i++)
        replaced += mrw_model_find_replacement(renderer, model, i) != NULL;
    uint32_t faults = count_warnings() - earlier;
    print_path(path, ": ");
    printf("%u of %u textures replaced, ", replaced, count);
    print_fault_count(faults);
    putchar('\n');
    return faults == 0;
}

exit_status run_check(int argc, char **argv)
{
    const char *path;
    game_options game = {0};
    const flag flags[] = {
        REPLACEMENTS_FLAG(&game),
        GAME_FLAGS(&game),
        {0},
    };
    const syntax verb = {
        "check FILE [--game DIR]",
        "Reports every fault in a model's document, a preset or a manifest, and in its images. "
        "Given a model, it checks its replacement skins.",
        "check cstrike/models/v_glock18.mat",
        flags,
        &path,
        1};
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;

    if (has_ending(path, ".txt")) {
        report("%s is no document; to check a list of replacement skins, name its model", path);
        return STATUS_USAGE;
    }
    mrw_renderer *renderer = create_game_renderer(&game, (mrw_renderer_desc){0});
    if (renderer)
        use_game_folder(renderer, &game, path, path);
    bool sound = renderer && (has_ending(path, ".mdl") ? check_model : check_file)(renderer, path);
    mrw_renderer_destroy(renderer);
    close_game(&game);
    return sound ? STATUS_SUCCESS : STATUS_FAILURE;
}
