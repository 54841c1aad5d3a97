/* `marrow textures`, `marrow uv` and `marrow bake`: an image for each of a model's textures. */
#include "cli_host.h"
#include "picture.h"

#include <marrow/authoring.h>

#include <ctype.h>

typedef enum backdrop {
    BACKDROP_BLACK,
    BACKDROP_SKIN,
    BACKDROP_NONE
} backdrop;

/* One run of a verb. It owns the unwrap, and the paths are kept. */
typedef struct job {
    const cli_host *host;
    mrw_model_id model;
    const mrw_model_info *info;
    const char *destination; /* the images' folder */
    const char **outputs;    /* for each texture; NULL where none is wanted */

    /* These are for uv and bake. */
    mrw_unwrap *unwrap;
    mrw_unwrap_image_desc wanted;
    backdrop backdrop;
} job;

static const mrw_texture_info *texture_of(const job *work, uint32_t texture)
{
    return mrw_model_get_texture(work->host->renderer, work->model, texture);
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
static const char *name_output(const job *work, uint32_t texture, const char *kind)
{
    char spelled[MRW_SPELLED_NAME_SIZE], name[MRW_SPELLED_NAME_SIZE] = "", *end = name;
    const char *letter = mrw_spell_name(spelled, sizeof spelled, texture_of(work, texture)->name);
    for (; *letter; letter++) {
        if (strncmp(letter, "\\x5C", 4) == 0) {
            *end++ = '_';
            letter += 3;
        } else if (*letter != '\\') {
            *end++ = isalnum((unsigned char)*letter) || *letter == '-' ? *letter : '_';
        }
    }
    const char *stem = format_text("%s_%s", join_path(work->destination, name), kind);
    const char *path = format_text("%s.png", stem);
    return is_taken(work, texture, path) ? format_text("%s.%u.png", stem, texture) : path;
}

/* Nothing can lie beside a model in an archive, so there it is where a new one would be saved. */
static const char *choose_destination(const job *work)
{
    if (option("out"))
        return option("out");
    char located[PATH_SIZE];
    mrw_error error;
    const mrw_files *files = &work->host->files;
    if (files->locate &&
        !files->locate(files->user, work->info->path, located, sizeof located, &error)) {
        report("%s: %s", work->info->path, error.message);
        return NULL;
    }
    return path_beside(find_on_disk(files->locate ? located : work->info->path), "");
}

/* Makes their folder, and names them all. `kind` is how the names end. */
static bool prepare_outputs(job *work, const char *kind)
{
    work->destination = choose_destination(work);
    if (!work->destination || !make_folders(work->destination))
        return false;
    work->outputs = keep(allocate(work->info->texture_count, sizeof *work->outputs));
    for (uint32_t i = 0; i < work->info->texture_count; i++) {
        if (work->wanted.content == MRW_UNWRAP_EDGES &&
            !mrw_unwrap_get_triangle_count(work->unwrap, i))
            continue;
        work->outputs[i] = name_output(work, i, kind);
        if (!check_output_path(work->outputs[i]))
            return false;
    }
    return true;
}

static bool write_output(const job *work, uint32_t texture, picture *image, bool keeps_alpha)
{
    bool written = write_picture(image, keeps_alpha, work->outputs[texture]);
    if (written)
        print_path(work->outputs[texture], "\n");
    return written;
}

static bool write_skin(const job *work, uint32_t texture)
{
    mrw_error error;
    const mrw_texture_info *info = texture_of(work, texture);
    picture skin = new_picture(info->width, info->height);
    bool written = (mrw_model_export_texture(work->host->renderer, work->model, texture,
                                             skin.pixels, &error) ||
                    report_error(&error)) &&
                   write_output(work, texture, &skin, info->flags & MRW_TEXTURE_MASKED);
    free(skin.pixels);
    return written;
}

static bool write_replacement(job *work, uint32_t texture)
{
    const mrw_replacement_info *image =
        mrw_model_find_replacement(work->host->renderer, work->model, texture);
    work->outputs[texture] = image ? name_output(work, texture, "replacement") : NULL;
    if (!image)
        return true;
    picture copy = new_picture(image->width, image->height);
    memcpy(copy.pixels, image->rgba, pixel_count(&copy) * 4);
    bool written = write_output(work, texture, &copy, true);
    free(copy.pixels);
    return written;
}

static job begin(cli_host *host, const char *path)
{
    job work = {.host = host};
    open_renderer(host, (mrw_renderer_desc){0});
    work.info = load_model(host, path, NULL, &work.model);
    if (!work.info)
        end_program(STATUS_FAILURE);
    return work;
}

static bool run_textures(cli_host *host, char **operands)
{
    job work = begin(host, operands[0]);
    if (work.info->texture_count == 0)
        return FAIL("%s has no textures", work.info->path);
    use_game_folder(host, operands[0], operands[0]);
    if (!prepare_outputs(&work, "skin"))
        return false;
    bool written = true;
    for (uint32_t i = 0; i < work.info->texture_count; i++)
        written = write_skin(&work, i) && written;
    for (uint32_t i = 0; i < work.info->texture_count; i++)
        written = write_replacement(&work, i) && written;
    return written;
}

/* At half its brightness, so that the lines stand out on any skin. */
static bool put_skin_behind(const job *work, picture *image)
{
    mrw_error error;
    const mrw_texture_info *texture = texture_of(work, work->wanted.texture);
    picture skin = new_picture(texture->width, texture->height);
    bool decoded = mrw_model_decode_texture(work->host->renderer, work->model, work->wanted.texture,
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
                   write_output(work, texture, &image, work->backdrop == BACKDROP_NONE);
    mrw_unwrap_release_image(work->unwrap, drawn);
    if (written && texture_of(work, texture)->flags & MRW_TEXTURE_CHROME)
        report("%s is for a chrome texture, which is drawn without regard to this layout",
               work->outputs[texture]);
    return written;
}

/* A texture that fails does not cost the others their images. */
static bool write_layouts(job *work, uint32_t skin)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        used += mrw_unwrap_get_triangle_count(work->unwrap, i) > 0;
    if (used == 0)
        return FAIL("%s has no triangles", work->info->path);
    if (!prepare_outputs(work, work->wanted.content == MRW_UNWRAP_EDGES ? "edges" : "uv"))
        return false;

    bool written = true;
    for (uint32_t i = 0; i < work->info->texture_count; i++)
        written = (!work->outputs[i] || write_image(work, i)) && written;
    if (work->wanted.content == MRW_UNWRAP_WIREFRAME && used < work->info->texture_count)
        report("skin %u uses %u of the %u textures, so the others have no lines", skin, used,
               work->info->texture_count);
    return written;
}

static bool unwrap_model(cli_host *host, const char *path, mrw_unwrap_image_desc wanted,
                         backdrop behind)
{
    uint32_t skin = whole_option("skin", 0, INT32_MAX, 0);
    wanted.longer_side = whole_option("size", 1, INT32_MAX, 0);
    job work = begin(host, path);
    work.wanted = wanted;
    work.backdrop = behind;
    mrw_error error;
    work.unwrap = mrw_unwrap_create(host->renderer, work.model, skin, &error);
    bool written = work.unwrap ? write_layouts(&work, skin) : report_error(&error);
    mrw_unwrap_destroy(work.unwrap);
    return written;
}

static bool run_uv(cli_host *host, char **operands)
{
    mrw_unwrap_image_desc wanted = {.content = MRW_UNWRAP_WIREFRAME};
    backdrop behind = (backdrop)choice_option("background", NAMES("black", "skin", "none"));
    return unwrap_model(host, operands[0], wanted, behind);
}

static bool run_bake(cli_host *host, char **operands)
{
    if (strcmp(operands[0], "edges") != 0)
        die_of_usage("only edges can be baked, not \"%s\"; see marrow bake --help", operands[0]);
    mrw_unwrap_image_desc wanted = {.content = MRW_UNWRAP_EDGES,
                                    .scratches = (float)number_option("scratches", 0, 1, 0)};
    return unwrap_model(host, operands[1], wanted, BACKDROP_BLACK);
}

/* clang-format off */
#define OUT_FLAG {"out", "DIR", "Where the images go; the default is beside the model"}
#define LAYOUT_FLAGS                                                                               \
    {"skin", "N", "The skin family"},                                                              \
    {"size", "N", "The longer side; the default is the texture's"}
#define BACKGROUND_FLAG {"background", "NAME", "black (default), skin or none"}
#define SCRATCHES_FLAG {"scratches", "K", "Cut fine scratches in, from 0 to 1"}
/* clang-format on */

static const flag textures_flags[] = {OUT_FLAG, REPLACEMENTS_FLAG, GAME_FLAGS, {0}};
static const flag uv_flags[] = {OUT_FLAG, LAYOUT_FLAGS, BACKGROUND_FLAG, GAME_FLAGS, {0}};
static const flag bake_flags[] = {OUT_FLAG, LAYOUT_FLAGS, SCRATCHES_FLAG, GAME_FLAGS, {0}};

const verb textures_verb = {"textures MODEL [-o DIR] [OPTION]...",
                            "Writes each texture as TEXTURE_skin.png, with its mask as alpha, and "
                            "any image that replaces it as TEXTURE_replacement.png.",
                            "textures barney.mdl -o skins",
                            textures_flags,
                            1,
                            run_textures};

const verb uv_verb = {"uv MODEL [-o DIR] [OPTION]...",
                      "Draws where a model's triangles lie on each texture, as TEXTURE_uv.png.",
                      "uv v_glock18.mdl --size 1024 --background skin -o layouts",
                      uv_flags,
                      1,
                      run_uv};

const verb bake_verb = {"bake edges MODEL [-o DIR] [OPTION]...",
                        "Makes a wear map for each texture, as TEXTURE_edges.png, in which the "
                        "model's edges wear first.",
                        "bake edges v_glock18.mdl --size 1024 -o cstrike/materials/glock",
                        bake_flags,
                        2,
                        run_bake};
