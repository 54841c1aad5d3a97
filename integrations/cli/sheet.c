/* `marrow sheet`: labelled portraits of many models. */
#include "labels.h"
#include "portrait.h"
#include "preset.h"

#include <errno.h>
#include <math.h>

#define MAX_LISTED_MODELS 16384u
#define GAP 4u

static const mrw_rgb page_color = {30, 32, 38}, name_color = {236, 238, 242},
                     folder_color = {140, 147, 160};
static const mrw_rgb failure_background = {112, 32, 36}, failure_color = {255, 226, 220};

/* One run of the verb. The models' paths are kept. */
typedef struct job {
    cli_host *host;
    char **operands;
    const char *output;
    uint32_t cell[2], columns;
    mrw_rgb background;
    preset_list presets;
    portrait style; /* but for its model */

    const char *models[MAX_LISTED_MODELS]; /* those of each folder are in order, ignoring case */
    uint32_t model_count;
    bool overflowed;

    uint32_t zoom, pitch[2];
    uint32_t failures;
    bool replaces; /* some page's file exists */
} job;

/* Finding the models */

/* False if the list is full. */
static bool add_unless_companion(job *work, const mrw_files *files, const char *path)
{
    if (mrw_identify_mdl(files, path) == MRW_MDL_COMPANION)
        return true;
    work->overflowed = work->model_count == MAX_LISTED_MODELS;
    if (!work->overflowed)
        work->models[work->model_count++] = format_text("%s", path);
    return !work->overflowed;
}

static bool visit_name(void *user, const char *name)
{
    job *work = user;
    return add_unless_companion(work, &work->host->files, name);
}

static bool visit_file(void *work, const char *path, file_status status)
{
    if (status.kind == FILE_KIND_FOLDER)
        report("%s cannot be listed, and is left out", path);
    /* A broken link stays in, to be marked. */
    bool is_file = status.kind == FILE_KIND_REGULAR || status.kind == FILE_KIND_MISSING;
    return !is_file || !has_ending(path, ".mdl") || add_unless_companion(work, NULL, path);
}

static int compare_paths(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

/* Adds each .mdl file, damaged ones too, unless its header says that it is a companion. The path is
 * a folder of the game if that has models in it, and else the disk's. A folder with no models ends
 * the program. */
static void add_models(job *work, const char *path)
{
    uint32_t first = work->model_count;
    file_status status = examine_file(path);
    if (work->host->game && *path != '.')
        mrw_game_list(work->host->game, path, ".mdl", visit_name, work, NULL);
    if (status.kind == FILE_KIND_REGULAR && has_ending(path, ".mdl")) {
        visit_file(work, path, status);
    } else if (work->model_count == first && !work->overflowed &&
               !walk_folder(path, visit_file, work)) {
        if (errno == ENOTDIR)
            die("%s is neither a folder nor a .mdl file", path);
        die("%s: %s", path, strerror(errno));
    }
    if (work->overflowed)
        die("%s: there are more than %u models, which is the limit", path, MAX_LISTED_MODELS);
    if (work->model_count == first && status.kind != FILE_KIND_REGULAR)
        die("%s holds no models, in itself or below it", path);
    qsort(work->models + first, work->model_count - first, sizeof *work->models, compare_paths);
}

/* Drawing them */

static void paste_frame(const job *work, area place)
{
    picture frame = new_picture(place.width, place.height);
    mrw_offscreen_read(work->host->offscreen, frame.pixels);
    for (size_t y = 0; y < place.height; y++)
        memcpy(place.image->pixels + ((place.top + y) * place.image->width + place.left) * 4,
               frame.pixels + y * place.width * 4, (size_t)place.width * 4);
    if (memcmp(frame.pixels, frame.pixels + 4, (pixel_count(&frame) - 1) * 4) == 0) {
        place.top += place.height / 2;
        place.height /= 2;
        write_paragraph(place, folder_color, "nothing to see");
    }
    free(frame.pixels);
}

/* Each model is unloaded again, so that a folder of any size takes the memory of its largest. */
static bool draw_model(job *work, const char *path, area place)
{
    portrait wanted = work->style;
    wanted.model_path = path;
    scene shown;
    set_up_portrait(&shown, &wanted);
    memcpy(shown.size, work->cell, sizeof shown.size);
    shown.background = work->background;
    bool drawn = load_scene_models(&shown, work->host) &&
                 give_presets(&shown, &work->presets, work->host) &&
                 prepare_portrait(&shown, &wanted, work->host->renderer) &&
                 frame_portrait(&shown, &wanted, work->host) && draw_scene(&shown, work->host);
    if (drawn)
        paste_frame(work, place);
    if (drawn && work->replaces)
        read_scene_materials(&shown, work->host->renderer);
    free_scene(&shown);
    mrw_change_map(work->host->renderer);
    return drawn;
}

static void mark_failure(const char *path, area place)
{
    const char *cause = last_report();
    if (strncmp(cause, path, strlen(path)) == 0)
        cause += strlen(path) + strspn(cause + strlen(path), ": ");
    fill_area(place, failure_background);
    uint32_t step = place.height / 4;
    place.top += step / 2;
    place.height -= step / 2;
    area title = place;
    title.zoom *= place.width >= 96 ? 2 : 1;
    write_label(title, failure_color, "FAILED", strlen("FAILED"));
    place.top += step;
    place.height -= step;
    write_paragraph(place, failure_color, cause);
}

static void fill_cell(job *work, picture *page, uint32_t index, uint32_t slot)
{
    const char *path = work->models[index];
    /* A lone folder goes without saying. A game may have tidied the slashes that ended it. */
    const char *first = work->operands[0];
    size_t skipped = work->operands[1] || strcmp(path, first) == 0 ? 0 : strlen(first);
    while (skipped > 0 && is_separator(first[skipped - 1]))
        skipped--;
    const char *below = path + skipped;
    while (is_separator(*below))
        below++;
    show_progress(index, work->model_count, below);

    area place = {page,
                  GAP + slot % work->columns * work->pitch[0],
                  GAP + slot / work->columns * work->pitch[1],
                  work->cell[0],
                  work->cell[1],
                  work->zoom};
    if (!draw_model(work, path, place)) {
        mark_failure(path, place);
        work->failures++;
    }
    size_t folder = folder_length(below);
    place.top += place.height + 2;
    place.height = (LINE_HEIGHT + 1) * work->zoom;
    write_label(place, name_color, below + folder, strlen(below + folder));
    place.top += LINE_HEIGHT * work->zoom;
    write_label(place, folder_color, below, folder ? folder - 1 : 0);
}

static void draw_page(job *work, uint32_t first, uint32_t count, output *file)
{
    uint32_t rows = (uint32_t)ceil((double)count / work->columns);
    picture page = new_picture(GAP + work->columns * work->pitch[0], GAP + rows * work->pitch[1]);
    fill_area((area){&page, 0, 0, page.width, page.height, 1}, page_color);
    for (uint32_t slot = 0; slot < count; slot++)
        fill_cell(work, &page, first + slot, slot);
    clear_progress();
    encode_picture(&page, false, work->output, file);
    free(page.pixels);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* By default about as wide as a screen is. What one picture cannot hold goes on to the next. */
static bool write_pages(job *work)
{
    uint32_t total = work->model_count;
    work->zoom = 1 + work->cell[0] / 384;
    work->pitch[0] = work->cell[0] + GAP;
    work->pitch[1] = work->cell[1] + 2 * LINE_HEIGHT * work->zoom + 2 * GAP;
    if (!work->columns)
        work->columns = (uint32_t)ceil(sqrt(1.5 * total * work->pitch[1] / work->pitch[0]));
    work->columns =
        smaller(smaller(work->columns, total), (MAX_PICTURE_SIDE - GAP) / work->pitch[0]);
    uint32_t room = work->columns * ((MAX_PICTURE_SIDE - GAP) / work->pitch[1]);

    /* None is written until every model has been read, since any file may turn out an input. */
    uint32_t count = (total + room - 1) / room;
    struct page {
        const char *path;
        output file;
    } *pages = allocate(count, sizeof *pages);
    for (uint32_t i = 0; i < count; i++) {
        pages[i].path = number_path(work->output, i, count);
        work->replaces |= path_exists(pages[i].path);
    }
    for (uint32_t i = 0; i < count; i++)
        draw_page(work, i * room, smaller(room, total - i * room), &pages[i].file);
    bool written = check_presets_used(&work->presets);
    for (uint32_t i = 0; written && i < count; i++)
        written = check_output_path(pages[i].path);
    for (uint32_t i = 0; i < count; i++) {
        written = finish_output(&pages[i].file, written ? pages[i].path : NULL);
        if (written)
            print_path(pages[i].path, "\n");
    }
    free(pages);
    if (written && work->failures)
        report("%u of the %u models failed, and are marked", work->failures, total);
    return written;
}

static bool run_sheet(cli_host *host, char **operands)
{
    job *work = keep(allocate(1, sizeof *work));
    work->host = host;
    work->operands = operands;
    work->output = option("output");
    if (!work->output)
        die_of_usage("say where the sheet goes, with -o OUT.png");
    check_preset_usage();
    work->cell[0] = work->cell[1] = 192;
    numbers_option("cell", 'x', 32, 2048, work->cell, 2);
    work->columns = whole_option("columns", 1, 256, 0);
    work->background = color_option("background", PORTRAIT_BACKGROUND);
    mrw_offscreen_desc offscreen = {.width = work->cell[0],
                                    .height = work->cell[1],
                                    .samples = whole_option("samples", 0, 64, 4)};
    work->style.shot_count = 1;
    read_view_option(&work->style);
    offscreen.api = backend_option();

    /* Skins are far larger than a cell, and would sparkle without mipmaps. */
    open_renderer(host, (mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_ALL, .placeholder_skins = true});
    mrw_set_materials_enabled(host->renderer, !option("no-materials"));
    for (; *operands; operands++)
        add_models(work, *operands);
    if (work->model_count == 0)
        die("those files are only the companions of models");
    or_die(check_output_path(work->output) && check_picture_path(work->output, false));
    start_gl(host, &offscreen);
    return write_pages(work);
}

static const flag flags[] = {
    {"output", "OUT.png", "Where the sheet goes: .png, .jpg, .tga or .bmp"},
    {"cell", "WxH", "Of each model's picture; 192x192 by default"},
    {"columns", "N", "Models in a row"},
    {"view", "ROUND,ABOVE", "Where each is seen from, in degrees"},
    {"background", "R,G,B", "The colour behind each model"},
    {"samples", "N", "MSAA; 4 by default"},
    PRESET_FLAG,
    NO_MATERIALS_FLAG,
    REPLACEMENTS_FLAG,
    GAME_FLAGS,
    BACKEND_FLAG,
    {0},
};

const verb sheet_verb = {"sheet DIR|MODEL... -o OUT.png [OPTION]...",
                         "Draws these models, and all below these folders, on one labelled sheet.",
                         "sheet cstrike/models -o models.png",
                         flags,
                         ONE_OR_MORE,
                         run_sheet};
