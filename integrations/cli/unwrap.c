/* `marrow textures`, `marrow uv` and `marrow bake`: an image for each of a model's textures. */
#include "game.h"
#include "paths.h"
#include "picture.h"

#include <marrow/authoring.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum backdrop {
    BACKDROP_BLACK,
    BACKDROP_SKIN,
    BACKDROP_NONE
} backdrop;

/* One run of a verb: its options, and all that it has opened. */
typedef struct job {
    const char *path, *folder;
    const char *kind; /* how the files' names end */
    bool (*write_images)(struct job *work, uint32_t skin);
    game_options game;
    const char *skin_text, *size_text;
    mrw_unwrap_image_desc wanted;
    int backdrop;

    mrw_renderer *renderer;
    mrw_model_id model;
    const mrw_model_info *info;
    mrw_unwrap *unwrap;
    char *destination; /* the images' folder */
    char **outputs;    /* for each texture; NULL where none is wanted */
} job;

static const mrw_texture_info *texture_of(const job *work, uint32_t texture)
{
    return mrw_model_get_texture(work->renderer, work->model, texture);
}

static bool is_taken(const job *work, uint32_t texture, const char *path)
{
    for (uint32_t earlier = 0; earlier < texture; earlier++) {
        if (work->outputs[earlier] && strcasecmp(work->outputs[earlier], path) == 0)
            return true;
    }
    return false;
}

/* A texture's name is a stranger's bytes, so nothing of it may mean anything in a path. It is
 * spelled as everywhere else, less the backslashes. Where two come out alike, the later one adds
 * its number, after a dot that no name keeps. */
static char *name_output(const job *work, uint32_t texture, const char *kind)
{
    char spelled[MRW_SPELLED_NAME_SIZE], name[MRW_SPELLED_NAME_SIZE + 32], *end = name;
    const char *letter = mrw_spell_name(spelled, sizeof spelled, texture_of(work, texture)->name);
    for (; *letter; letter++) {
        if (strncmp(letter, "\\x5C", 4) == 0) {
            *end++ = '_';
            letter += 3;
        } else if (*letter != '\\') {
            *end++ = isalnum((unsigned char)*letter) || *letter == '-' ? *letter : '_';
        }
    }
    snprintf(end, 32, "_%s.png", kind);
    char *path = join_path(work->destination, strlen(work->destination), name);
    if (!is_taken(work, texture, path))
        return path;
    free(path);
    snprintf(end, 32, "_%s.%u.png", kind, texture);
    return join_path(work->destination, strlen(work->destination), name);
}

/* Nothing can lie beside a model in an archive, so there it is where a new one would be saved. */
static bool choose_destination(job *work)
{
    char located[PATH_SIZE];
    mrw_error error;
    const mrw_files *files = &work->game.files;
    if (work->folder) {
        work->destination = join_path("", 0, work->folder);
        return true;
    }
    if (files->locate &&
        !files->locate(files->user, work->info->path, located, sizeof located, &error))
        return FAIL("%s: %s", work->info->path, error.message);
    work->destination = find_on_disk(files->locate ? located : work->info->path);
    work->destination[folder_length(work->destination)] = '\0';
    return true;
}

/* Makes their folder, and names them all. */
static bool prepare_outputs(job *work)
{
    if (!choose_destination(work) || !make_folders(work->destination, strlen(work->destination)))
        return false;
    work->outputs = allocate(work->info->texture_count, sizeof *work->outputs);
    for (uint32_t i = 0; i < work->info->texture_count; i++) {
        if (work->wanted.content == MRW_UNWRAP_EDGES &&
            !mrw_unwrap_get_triangle_count(work->unwrap, i))
            continue;
        work->outputs[i] = name_output(work, i, work->kind);
        if (!check_output_path(work->outputs[i]))
            return false;
    }
    return true;
}

static bool write_skin(const job *work, uint32_t texture)
{
    mrw_error error;
    const mrw_texture_info *info = texture_of(work, texture);
    picture skin = new_picture(info->width, info->height);
    bool written =
        (mrw_model_export_texture(work->renderer, work->model, texture, skin.pixels, &error) ||
         report_error(&error)) &&
        write_picture(&skin, info->flags & MRW_TEXTURE_MASKED, work->outputs[texture]);
    free(skin.pixels);
    if (written)
        print_path(work->outputs[texture], "\n");
    return written;
}

static bool write_replacement(job *work, uint32_t texture)
{
    const mrw_replacement_info *image =
        mrw_model_find_replacement(work->renderer, work->model, texture);
    free(work->outputs[texture]);
    char *path = work->outputs[texture] = image ? name_output(work, texture, "replacement") : NULL;
    if (!image)
        return true;
    picture copy = new_picture(image->width, image->height);
    memcpy(copy.pixels, image->rgba, pixel_count(&copy) * 4);
    bool written = write_picture(&copy, true, path);
    free(copy.pixels);
    if (written)
        print_path(path, "\n");
    return written;
}

static bool write_skins(job *work, uint32_t unused)
{
    (void)unused;
    if (work->info->texture_count == 0)
        return FAIL("%s has no textures", work->info->path);
    use_game_folder(work->renderer, &work->game, work->path, work->path);
    if (!prepare_outputs(work))
        return false;
    bool written = true;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        written = write_skin(work, i) && written;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        written = write_replacement(work, i) && written;
    return written;
}

/* At half its brightness, so that the lines stand out on any skin. */
static bool put_skin_behind(const job *work, picture *image)
{
    mrw_error error;
    const mrw_texture_info *texture = texture_of(work, work->wanted.texture);
    picture skin = new_picture(texture->width, texture->height);
    bool decoded = mrw_model_decode_texture(work->renderer, work->model, work->wanted.texture,
                                            (mrw_team_colors){0}, skin.pixels, &error);
    for (size_t i = 0; decoded && i < pixel_count(image); i++) {
        size_t x = i % image->width * skin.width / image->width;
        size_t y = i / image->width * skin.height / image->height;
        for (size_t channel = 0; channel < 3; channel++)
            image->pixels[i * 4 + channel] |= skin.pixels[(y * skin.width + x) * 4 + channel] / 2;
    }
    free(skin.pixels);
    return decoded || report_error(&error);
}

static bool write_image(job *work, uint32_t texture)
{
    mrw_error error;
    work->wanted.texture = texture;
    mrw_unwrap_image *drawn = mrw_unwrap_draw(work->unwrap, &work->wanted, &error);
    if (!drawn)
        return report_error(&error);
    picture image = {drawn->rgba, drawn->width, drawn->height};
    bool written = (work->backdrop != BACKDROP_SKIN || put_skin_behind(work, &image)) &&
                   write_picture(&image, work->backdrop == BACKDROP_NONE, work->outputs[texture]);
    mrw_unwrap_release_image(work->unwrap, drawn);
    if (written)
        print_path(work->outputs[texture], "\n");
    if (written && texture_of(work, texture)->flags & MRW_TEXTURE_CHROME)
        report("%s is for a chrome texture, which is drawn without regard to this layout",
               work->outputs[texture]);
    return written;
}

/* A texture that fails does not cost the others their images. */
static bool write_layouts(job *work, uint32_t skin)
{
    mrw_error error;
    work->unwrap = mrw_unwrap_create(work->renderer, work->model, skin, &error);
    if (!work->unwrap)
        return report_error(&error);
    uint32_t used = 0;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        used += mrw_unwrap_get_triangle_count(work->unwrap, i) > 0;
    if (used == 0)
        return FAIL("%s has no triangles", work->info->path);
    if (!prepare_outputs(work))
        return false;

    bool written = true;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        written = (!work->outputs[i] || write_image(work, i)) && written;
    if (work->wanted.content == MRW_UNWRAP_WIREFRAME && used < work->info->texture_count)
        report("skin %u uses %u of the %u textures, so the others have no lines", skin, used,
               work->info->texture_count);
    return written;
}

static exit_status run(job *work)
{
    uint32_t skin = 0;
    if (!parse_whole_numbers("skin", work->skin_text, 0, 0, INT32_MAX, &skin, 1) ||
        !parse_whole_numbers("size", work->size_text, 0, 1, INT32_MAX, &work->wanted.longer_side,
                             1))
        return STATUS_USAGE;

    work->renderer = create_game_renderer(&work->game, (mrw_renderer_desc){0});
    if (work->renderer) {
        work->model = load_model(work->renderer, work->path, NULL);
        work->info = mrw_model_get_info(work->renderer, work->model);
    }
    bool done = work->info && work->write_images(work, skin);
    for (uint32_t i = 0; work->info && work->outputs && i < work->info->texture_count; i++)
        free(work->outputs[i]);
    free(work->outputs);
    mrw_unwrap_destroy(work->unwrap);
    free(work->destination);
    mrw_renderer_destroy(work->renderer);
    close_game(&work->game);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}

#define OUT_FLAG(work)                                                                             \
    {                                                                                              \
        "out", "DIR", "Where the images go; the default is beside the model", &(work)->folder, 'o' \
    }

exit_status run_textures(int argc, char **argv)
{
    job work = {.kind = "skin", .write_images = write_skins};
    const flag flags[] = {
        OUT_FLAG(&work), REPLACEMENTS_FLAG(&work.game), GAME_FLAGS(&work.game), {0}};
    const syntax verb = {"textures MODEL [-o DIR] [OPTION]...",
                         "Writes each texture as TEXTURE_skin.png, with its mask as alpha, and "
                         "any image that replaces it as TEXTURE_replacement.png.",
                         "textures barney.mdl -o skins",
                         flags,
                         &work.path,
                         1};
    exit_status status;
    return parse_arguments(&verb, argc, argv, &status) ? run(&work) : status;
}

/* For uv and bake. `own` is the one flag that the other verb lacks. */
static bool parse(job *work, syntax verb, flag own, int argc, char **argv, exit_status *status)
{
    const flag flags[] = {
        OUT_FLAG(work),
        {"skin", "N", "The skin family", &work->skin_text, 0},
        {"size", "N", "The longer side; the default is the texture's", &work->size_text, 0},
        own,
        GAME_FLAGS(&work->game),
        {0},
    };
    verb.flags = flags;
    return parse_arguments(&verb, argc, argv, status);
}

exit_status run_uv(int argc, char **argv)
{
    static const char *const backdrops[] = {"black", "skin", "none", NULL};
    job work = {
        .kind = "uv", .write_images = write_layouts, .wanted.content = MRW_UNWRAP_WIREFRAME};
    const char *background = NULL;
    const flag own = {"background", "NAME", "black (default), skin or none", &background, 0};
    const syntax verb = {"uv MODEL [-o DIR] [OPTION]...",
                         "Draws where a model's triangles lie on each texture, as TEXTURE_uv.png.",
                         "uv v_glock18.mdl --size 1024 --background skin -o layouts",
                         NULL,
                         &work.path,
                         1};
    exit_status status;
    if (!parse(&work, verb, own, argc, argv, &status))
        return status;
    return parse_choice("background", background, backdrops, &work.backdrop) ? run(&work)
                                                                             : STATUS_USAGE;
}

exit_status run_bake(int argc, char **argv)
{
    job work = {.kind = "edges", .write_images = write_layouts, .wanted.content = MRW_UNWRAP_EDGES};
    const char *operands[2], *scratches = NULL;
    const flag own = {"scratches", "K", "Cut fine scratches in, from 0 to 1", &scratches, 0};
    const syntax verb = {"bake edges MODEL [-o DIR] [OPTION]...",
                         "Makes a wear map for each texture, as TEXTURE_edges.png, in which the "
                         "model's edges wear first.",
                         "bake edges v_glock18.mdl --size 1024 -o cstrike/materials/glock",
                         NULL,
                         operands,
                         2};
    exit_status status;
    if (!parse(&work, verb, own, argc, argv, &status))
        return status;
    work.path = operands[1];
    double depth = 0;
    bool valid =
        (strcmp(operands[0], "edges") == 0 ||
         FAIL("only edges can be baked, not \"%s\"; see marrow bake --help", operands[0])) &&
        parse_number("scratches", scratches, 0, 1, &depth);
    work.wanted.scratches = (float)depth;
    return valid ? run(&work) : STATUS_USAGE;
}
