/* `marrow sheet`: labelled portraits of many models. */
#include "game.h"
#include "paths.h"
#include "picture.h"
#include "portrait.h"

#include <stb_easy_font.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LISTED_MODELS 16384u

/* The models of a sheet. It owns the paths. */
typedef struct model_list {
    char **paths; /* those of each folder are in order, ignoring case */
    uint32_t count;
} model_list;

/* What the callbacks of a search need. */
typedef struct model_search {
    model_list *list;
    const mrw_files *files;
    bool overflowed;
} model_search;

/* False if the list is full. */
static bool add_unless_companion(model_list *list, const mrw_files *files, const char *path)
{
    if (mrw_identify_mdl(files, path) == MRW_MDL_COMPANION)
        return true;
    if (list->count == MAX_LISTED_MODELS)
        return false;
    list->paths[list->count++] = join_path("", 0, path);
    return true;
}

static bool visit_name(void *user, const char *name)
{
    model_search *search = user;
    search->overflowed = !add_unless_companion(search->list, search->files, name);
    return !search->overflowed;
}

static bool has_model_ending(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".mdl") == 0;
}

static bool visit_file(void *user, const char *path, file_status status)
{
    model_search *search = user;
    if (status.kind == FILE_KIND_FOLDER)
        report("%s cannot be listed, and is left out", path);
    /* A broken link stays in, to be marked. */
    if (has_model_ending(path) &&
        (status.kind == FILE_KIND_REGULAR || status.kind == FILE_KIND_MISSING))
        search->overflowed = !add_unless_companion(search->list, NULL, path);
    return !search->overflowed;
}

static int compare_paths(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

/* Adds each .mdl file, damaged ones too, unless its header says that it is a companion. The path is
 * a folder of the game if that has models in it, and else the disk's. Reports a failure, and a
 * folder with no models is one. */
static bool add_models(model_list *list, const game_options *game, const char *path)
{
    model_search search = {list, &game->files, false};
    uint32_t first = list->count;
    file_status status = examine_file(path);
    if (game->opened && *path != '.')
        mrw_game_list(game->opened, path, ".mdl", visit_name, &search, NULL);
    if (status.kind == FILE_KIND_REGULAR && has_model_ending(path))
        visit_file(&search, path, status);
    else if (list->count == first && !search.overflowed && !walk_folder(path, visit_file, &search))
        return errno == ENOTDIR ? FAIL("%s is neither a folder nor a .mdl file", path)
                                : FAIL("%s: %s", path, strerror(errno));
    if (search.overflowed)
        return FAIL("%s: there are more than %u models, which is the limit", path,
                    MAX_LISTED_MODELS);
    qsort(list->paths + first, list->count - first, sizeof *list->paths, compare_paths);
    return list->count > first || status.kind == FILE_KIND_REGULAR ||
           FAIL("%s holds no models, in itself or below it", path);
}

/* Free the list either way. */
static bool list_models(model_list *list, const game_options *game, const char *const *paths)
{
    *list = (model_list){allocate(MAX_LISTED_MODELS, sizeof *list->paths), 0};
    for (; *paths; paths++) {
        if (!add_models(list, game, *paths))
            return false;
    }
    return list->count > 0 || FAIL("those files are only the companions of models");
}

static void free_model_list(model_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

#define LINE_HEIGHT 12u

/* A part of a picture, to which all drawing is clipped. */
typedef struct area {
    picture *image;
    uint32_t left, top, width, height;
    uint32_t zoom; /* pixels to each of the font's */
} area;

/* The font has only ASCII, so any other character becomes a question mark. */

#define MAX_LETTERS 512

static void fill_rectangle(area place, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                           mrw_rgb color)
{
    const uint8_t pixel[4] = {color.r, color.g, color.b, 255};
    for (size_t y = top; y < bottom && y < place.height; y++) {
        uint8_t *row =
            place.image->pixels + ((place.top + y) * place.image->width + place.left) * 4;
        for (size_t x = left; x < right && x < place.width; x++)
            memcpy(row + x * 4, pixel, 4);
    }
}

static void fill_area(area place, mrw_rgb color)
{
    fill_rectangle(place, 0, 0, place.width, place.height, color);
}

/* Returns how many letters it kept. */
static size_t spell(char letters[MAX_LETTERS], const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length && count + 1 < MAX_LETTERS; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool continues = i > 0 && (byte & 0xC0) == 0x80 && (unsigned char)text[i - 1] >= 0x80;
        if (!continues)
            letters[count++] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    letters[count] = '\0';
    return count;
}

static uint32_t measure(area place, const char *letters, size_t count)
{
    uint32_t width = 0;
    for (size_t i = 0; i < count; i++)
        width += (uint32_t)stb_easy_font_width((char[]){letters[i], '\0'});
    return width * place.zoom;
}

static void write_line(area place, uint32_t line, mrw_rgb color, const char *letters, size_t count)
{
    uint32_t width = measure(place, letters, count), zoom = place.zoom;
    uint32_t x = width < place.width ? (place.width - width) / 2 : 0;
    uint32_t y = (line * LINE_HEIGHT + 2) * zoom;
    for (size_t i = 0; i < count; x += measure(place, letters + i++, 1)) {
        /* The font's strokes are rectangles, given clockwise from the top left. */
        struct {
            float x, y, z;
            uint8_t color[4];
        } strokes[32][4];
        int stroke_count =
            stb_easy_font_print(0, 0, (char[]){letters[i], '\0'}, NULL, strokes, sizeof strokes);
        for (int j = 0; j < stroke_count; j++)
            fill_rectangle(
                place, x + (uint32_t)strokes[j][0].x * zoom, y + (uint32_t)strokes[j][0].y * zoom,
                x + (uint32_t)strokes[j][2].x * zoom, y + (uint32_t)strokes[j][2].y * zoom, color);
    }
}

/* One centred line. If it is too long it loses its start, since paths differ at their ends. */
static void write_label(area place, mrw_rgb color, const char *text, size_t length)
{
    char letters[MAX_LETTERS];
    size_t unread = length < MAX_LETTERS ? 0 : length - MAX_LETTERS + 1;
    size_t count = spell(letters, text + unread, length - unread), start = 0;
    while (count - start > 4 && measure(place, letters + start, count - start) + 4 > place.width)
        memset(letters + ++start, '.', 3);
    write_line(place, 0, color, letters + start, count - start);
}

/* As many lines as it takes, broken between words. */
static void write_paragraph(area place, mrw_rgb color, const char *text)
{
    char letters[MAX_LETTERS];
    size_t left = spell(letters, text, strlen(text));
    const char *start = letters;
    for (uint32_t line = 0; left > 0; line++) {
        size_t fitting = 1, words = 0;
        while (fitting < left && measure(place, start, fitting + 1) + 8 <= place.width) {
            fitting++;
            words = start[fitting - 1] == ' ' ? fitting : words;
        }
        size_t count = fitting < left && words ? words : fitting;
        write_line(place, line, color, start, count);
        start += count;
        left -= count;
    }
}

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
static bool draw_model(const job *work, const char *path, area place)
{
    portrait wanted = work->style;
    wanted.model_path = path;
    scene shown;
    set_up_portrait(&shown, &wanted);
    memcpy(shown.size, work->cell, sizeof shown.size);
    shown.background = work->background;
    bool drawn = load_scene_models(&shown, work->renderer, &work->game) &&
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
    bool written = true;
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

    uint32_t color[3] = {PORTRAIT_BACKGROUND};
    int api = 0;
    bool valid =
        parse_whole_numbers("cell", cell, 'x', 32, 2048, work->cell, 2) &&
        parse_whole_numbers("columns", columns, 0, 1, 256, &work->columns, 1) &&
        parse_whole_numbers("background", background, ',', 0, 255, color, 3) &&
        parse_whole_numbers("samples", samples, 0, 0, 64, &work->offscreen_desc.samples, 1) &&
        parse_view(view, &work->style) && parse_choice("backend", backend, backend_names, &api);
    work->background = (mrw_rgb){(uint8_t)color[0], (uint8_t)color[1], (uint8_t)color[2]};
    work->offscreen_desc.api = (mrw_offscreen_api)api;
    work->offscreen_desc.width = work->cell[0];
    work->offscreen_desc.height = work->cell[1];
    return valid;
}

exit_status run_sheet(int argc, char **argv)
{
    job work = {.cell = {192, 192}, .style.shot_count = 1, .offscreen_desc.samples = 4};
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
