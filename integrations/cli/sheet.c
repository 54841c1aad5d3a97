/* `marrow sheet`: labelled portraits of many models. */
#include "framing.h"
#include "labels.h"
#include "model_list.h"
#include "paths.h"
#include "preset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GAP 4u

static const mrw_rgb page_color = {30, 32, 38}, name_color = {236, 238, 242},
                     folder_color = {140, 147, 160};
static const mrw_rgb failure_background = {112, 32, 36}, failure_color = {255, 226, 220};

/* One run of the verb: its options, and all that it has opened. */
typedef struct job {
    const char **operands, *output, *no_materials;
    game_options game;
    uint32_t cell[2], columns;
    mrw_rgb background;
    preset_list presets;
    portrait style; /* but for its model */
    mrw_offscreen_desc offscreen_desc;

    model_list models;
    uint32_t zoom, pitch[2];
    mrw_renderer *renderer;
    mrw_offscreen *offscreen;
    uint32_t failures;
    bool replaces; /* some page's file exists */
} job;

static void paste_frame(const job *work, area place)
{
    picture frame = new_picture(place.width, place.height);
    mrw_offscreen_read(work->offscreen, frame.pixels);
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
    bool drawn = load_scene_models(&shown, work->renderer, &work->game) &&
                 give_presets(&shown, &work->presets, work->renderer, &work->game) &&
                 prepare_portrait(&shown, &wanted, work->renderer) &&
                 frame_portrait(&shown, &wanted, work->renderer, work->offscreen) &&
                 draw_scene(&shown, work->renderer, work->offscreen);
    if (drawn)
        paste_frame(work, place);
    if (drawn && work->replaces)
        read_scene_materials(&shown, work->renderer);
    free_scene(&shown);
    mrw_change_map(work->renderer);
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
    const char *path = work->models.paths[index];
    /* A lone folder goes without saying. A game may have tidied the slashes that ended it. */
    const char *first = work->operands[0];
    size_t skipped = work->operands[1] || strcmp(path, first) == 0 ? 0 : strlen(first);
    while (skipped > 0 && is_separator(first[skipped - 1]))
        skipped--;
    const char *below = path + skipped;
    while (is_separator(*below))
        below++;
    show_progress(index, work->models.count, below);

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
    uint32_t total = work->models.count;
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
        char *path;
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
        free(pages[i].path);
    }
    free(pages);
    if (written && work->failures)
        report("%u of the %u models failed, and are marked", work->failures, total);
    return written;
}

static bool parse(job *work, int argc, char **argv, exit_status *status)
{
    const char *cell = NULL, *columns = NULL, *background = NULL, *samples = NULL, *backend = NULL;
    const char *view = NULL;
    const flag flags[] = {
        {"output", "OUT.png", "Where the sheet goes: .png, .jpg, .tga or .bmp", &work->output, 'o'},
        {"cell", "WxH", "Of each model's picture; 192x192 by default", &cell, 0},
        {"columns", "N", "Models in a row", &columns, 0},
        {"view", "ROUND,ABOVE", "Where each is seen from, in degrees", &view, 0},
        {"background", "R,G,B", "The colour behind each model", &background, 0},
        {"samples", "N", "MSAA; 4 by default", &samples, 0},
        PRESET_FLAG(&work->presets),
        {"no-materials", NULL, "Give everything the stock look", &work->no_materials, 0},
        REPLACEMENTS_FLAG(&work->game),
        GAME_FLAGS(&work->game),
        {"backend", "NAME", BACKEND_HELP, &backend, 0},
        {0},
    };
    const syntax verb = {"sheet DIR|MODEL... -o OUT.png [OPTION]...",
                         "Draws these models, and all below these folders, on one labelled sheet.",
                         "sheet cstrike/models -o models.png",
                         flags,
                         work->operands,
                         ONE_OR_MORE};
    if (!parse_arguments(&verb, argc, argv, status))
        return false;
    if (!work->output)
        return FAIL("say where the sheet goes, with -o OUT.png");
    if (work->no_materials && work->presets.names[0])
        return FAIL("--no-materials would hide --preset; give one or the other");

    int api = 0;
    bool valid =
        parse_whole_numbers("cell", cell, 'x', 32, 2048, work->cell, 2) &&
        parse_whole_numbers("columns", columns, 0, 1, 256, &work->columns, 1) &&
        parse_color("background", background, &work->background) &&
        parse_whole_numbers("samples", samples, 0, 0, 64, &work->offscreen_desc.samples, 1) &&
        parse_view(view, &work->style) && parse_choice("backend", backend, backend_names, &api);
    work->offscreen_desc.api = (mrw_offscreen_api)api;
    work->offscreen_desc.width = work->cell[0];
    work->offscreen_desc.height = work->cell[1];
    return valid;
}

exit_status run_sheet(int argc, char **argv)
{
    job work = {.cell = {192, 192},
                .background = PORTRAIT_BACKGROUND,
                .style.shot_count = 1,
                .offscreen_desc.samples = 4};
    work.operands = allocate((size_t)argc, sizeof *work.operands);
    exit_status status;
    if (!parse(&work, argc, argv, &status)) {
        free(work.operands);
        return status;
    }

    /* Skins are far larger than a cell, and would sparkle without mipmaps. */
    work.renderer = create_game_renderer(
        &work.game, (mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_ALL, .placeholder_skins = true});
    if (work.renderer)
        mrw_set_materials_enabled(work.renderer, !work.no_materials);
    bool done = work.renderer && list_models(&work.models, &work.game, work.operands) &&
                check_output_path(work.output) && check_picture_path(work.output, false) &&
                start_gl(work.renderer, &work.offscreen_desc, &work.offscreen) &&
                write_pages(&work);
    mrw_renderer_destroy(work.renderer);
    mrw_offscreen_destroy(work.offscreen);
    close_game(&work.game);
    free_model_list(&work.models);
    free(work.operands);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}
