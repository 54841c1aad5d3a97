/* `marrow check`: every fault of a document, preset or manifest, in the order of its lines. */
#include "cli_host.h"

/* One fault of a document. Its message is kept. */
typedef struct finding {
    uint32_t line, order;
    mrw_fault_effect effect;
    const char *message;
} finding;

/* The faults so far, which it owns. */
typedef struct findings {
    finding *items;
    uint32_t count, warnings;
} findings;

static void keep_fault(void *user, const mrw_fault *fault)
{
    findings *found = user;
    found->items = grow(found->items, found->count, sizeof *found->items);
    found->items[found->count] =
        (finding){fault->line, found->count, fault->effect, format_text("%s", fault->message)};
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
    for (uint32_t i = 0; found->items && i < found->count; i++)
        fprintf(stderr, "%s (%s)\n", found->items[i].message, costs[found->items[i].effect]);
    free(found->items);

    print_path(path, ": ");
    print_fault_count(found->count - found->warnings);
    if (found->warnings > 0)
        printf(", %u warning%s", found->warnings, found->warnings == 1 ? "" : "s");
    putchar('\n');
}

static bool check_file(mrw_renderer *renderer, const char *path)
{
    findings found = {0};
    mrw_check_desc desc = {.path = path, .report = keep_fault, .user = &found};
    if (has_ending(path, ".mat"))
        desc.model = mrw_model_load(renderer, with_ending(path, ".mdl"), NULL);
    bool sound = mrw_check_materials(renderer, &desc, NULL);
    print_findings(&found, path);
    return sound;
}

/* The library logs each fault of a replacement skin, and of the document, as it reads them. */
static bool check_model(const cli_host *host, const char *path)
{
    mrw_model_id model;
    const mrw_model_info *info = load_model(host, path, NULL, &model);
    if (!info)
        return false;
    uint32_t count = info->texture_count, replaced = 0;
    uint32_t earlier = count_warnings();
    for (uint32_t i = 0; i < count; i++)
        replaced += mrw_model_find_replacement(host->renderer, model, i) != NULL;
    uint32_t faults = count_warnings() - earlier;
    print_path(path, ": ");
    printf("%u of %u textures replaced, ", replaced, count);
    print_fault_count(faults);
    putchar('\n');
    return faults == 0;
}

static bool run_check(cli_host *host, char **operands)
{
    const char *path = operands[0];
    if (has_ending(path, ".txt"))
        die_of_usage("%s is no document; to check a list of replacement skins, name its model",
                     path);
    open_renderer(host, (mrw_renderer_desc){0});
    use_game_folder(host, path, path);
    return has_ending(path, ".mdl") ? check_model(host, path) : check_file(host->renderer, path);
}

static const flag flags[] = {REPLACEMENTS_FLAG, GAME_FLAGS, {0}};

const verb check_verb = {
    "check FILE [--game DIR]",
    "Reports every fault in a model's document, a preset or a manifest, and in its images. "
    "Given a model, it checks its replacement skins.",
    "check cstrike/models/v_glock18.mat",
    flags,
    1,
    run_check};
