/* Where other engines and plugins look for the images that replace a model's skins. */
#include "addons/replacement_skins/replacement_skins.h"
#include "addons/replacement_skins/skin_lists.h"
#include "core/base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* One search, on the stack. */
typedef struct finder {
    mrw_skin_search *search;
    const char *model; /* its path from the game's folder, as far as that can be told */
    mrw_error failure; /* once this is set, no more files are tried */
} finder;

static int stem_of(const char *path)
{
    return (int)mrw_stem_length(path);
}

/* True if the search goes on without this file. */
static bool is_passed_over(finder *self, const mrw_error *cause)
{
    if (cause->code == MRW_ERROR_OUT_OF_MEMORY || cause->code == MRW_ERROR_CANCELLED)
        self->failure = *cause;
    return !self->failure.code;
}

/* Returns a lasting copy of the path, if it is sound and its file may restyle the model. A file
 * that cannot be opened counts, so that reading it says why. */
MRW_PRINTF(2) static const char *try_image(finder *self, const char *format, ...)
{
    char path[MRW_LIMIT_PATH + 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    mrw_error cause;
    if (self->failure.code || !mrw_check_game_path(path, MRW_PATH_SKIN, NULL))
        return NULL;
    if (!mrw_probe_game_image(self->search->game, path, self->search->model_path, &cause) &&
        (!is_passed_over(self, &cause) || cause.code == MRW_ERROR_NOT_FOUND))
        return NULL;
    return mrw_arena_copy_text(&self->search->arena, path, SIZE_MAX, &self->failure);
}

/* Lists beside the model. */

static const char *find_listed_image(finder *self, mrw_skin_convention convention, const char *list,
                                     const char *written, uint32_t line, const char *effect)
{
    char path[MRW_LIMIT_PATH + 2];
    snprintf(path, sizeof path, "%s%s", written, written[stem_of(written)] ? "" : ".tga");
    mrw_error cause;
    if (mrw_check_game_path(path, MRW_PATH_SKIN, &cause)) {
        bool is_whole = convention == MRW_SKINS_CSLDR || mrw_starts_ignoring_case(path, "models/");
        const char *found = try_image(self, "%s%s", is_whole ? "" : "gfx/", path);
        found = found || is_whole ? found : try_image(self, "renderer/texture/%s", path);
        if (found || self->failure.code)
            return found;
        mrw_set_error(&cause, MRW_ERROR_NOT_FOUND, "the game has no %s%s", path,
                      is_whole ? "" : " in gfx or renderer/texture");
    }
    MRW_WARN(self->search->log, "%.500s:%u: %.400s (%s)", list, line, cause.message, effect);
    return NULL;
}

/* Textures that share an entry share its image, or its one warning. */
static void take_listed(finder *self, mrw_skin_convention convention, const char *list,
                        mrw_listed_skin *listed)
{
    const mrw_skin_search *search = self->search;
    for (uint32_t i = 0; i < search->skin_count; i++) {
        const mrw_listed_skin entry = listed[i];
        if (!entry.path || search->skins[i].convention)
            continue;
        const char *image = find_listed_image(self, convention, list, entry.path, entry.line,
                                              "the model's own skin is drawn");
        const char *normal = image && entry.normal_path
                                 ? find_listed_image(self, convention, list, entry.normal_path,
                                                     entry.normal_line, "the map is left out")
                                 : NULL;
        for (uint32_t j = i; j < search->skin_count; j++) {
            mrw_found_skin *skin = &search->skins[j];
            if (listed[j].path != entry.path || skin->convention)
                continue;
            listed[j].path = NULL;
            skin->paths[MRW_MAP_COLOR] = image;
            skin->paths[MRW_MAP_NORMAL] = normal;
            skin->convention = image ? convention : 0;
            if (image && !(skin->texture.flags & MRW_TEXTURE_CHROME))
                memcpy(skin->scale, entry.scale, sizeof skin->scale);
        }
    }
}

static void follow_list(finder *self, mrw_skin_convention convention, const char *ending)
{
    mrw_skin_search *search = self->search;
    if (!(search->conventions & convention) || self->failure.code)
        return;
    char path[MRW_MAX_PATH];
    snprintf(path, sizeof path, "%.*s%s", stem_of(search->model_path), search->model_path, ending);
    mrw_source source = {.files = search->game->files,
                         .size_limit = MRW_LIMIT_SKIN_LIST_BYTES,
                         .companion_of = search->model_path};
    mrw_error cause;
    mrw_memory_file file;
    if (mrw_source_read(&source, path, &search->arena, &file, &cause)) {
        mrw_listed_skin *listed =
            mrw_arena_allocate(&search->arena, search->skin_count, sizeof *listed, &cause);
        if (listed && mrw_skins_read_list(search, convention, &file, listed, &cause)) {
            take_listed(self, convention, path, listed);
            return;
        }
    } else {
        mrw_locate_error(&cause, "%s", path);
    }
    if (is_passed_over(self, &cause) && cause.code != MRW_ERROR_NOT_FOUND)
        MRW_WARN(search->log, "%.980s (the file is ignored)", cause.message);
}

/* Stubs, whose s and t count the texels of an image outside the model. */

static bool is_stub(const mrw_found_skin *skin)
{
    /* PrimeXT's compiler has a whole texture of that name built in. */
    const char *name = skin->texture.name;
    return (*name == '#' || *name == '@') && !mrw_equal_ignoring_case(name, "#white.bmp");
}

/* In #WWWHHH the digits are the width and the height. */
static void scale_stub(mrw_found_skin *skin)
{
    const char *name = skin->texture.name;
    bool has_size = *name == '#' && strspn(name + 1, "0123456789") >= 6;
    for (int axis = 0; axis < 2; axis++) {
        char digits[4] = {0};
        if (has_size)
            memcpy(digits, name + 1 + axis * 3, 3);
        float size = (float)strtol(digits, NULL, 10);
        if (skin->scale[axis] == 0)
            skin->scale[axis] =
                size > 0 ? -size / (float)(axis ? skin->texture.height : skin->texture.width) : 1;
    }
}

/* Folders of images. */

static const char *try_primext(finder *self, const char *name, const char *suffix)
{
    const char *model = mrw_file_name(self->model);
    const char *found = NULL;
    for (int i = 0; i < 2 && !found; i++)
        found = try_image(self, "textures/%.*s/%.*s%s.%s", stem_of(model), model, stem_of(name),
                          name, suffix, i ? "dds" : "tga");
    return found;
}

static const char *find_image(finder *self, const mrw_found_skin *skin,
                              mrw_skin_convention convention)
{
    const char *name = skin->texture.name;
    if (convention == MRW_SKINS_STUB && is_stub(skin)) {
        const char *found = try_image(self, "models/texture/%.*s.tga", stem_of(name), name);
        return found ? found : try_image(self, "models/texture/%.*s.bmp", stem_of(name), name);
    }
    /* An image has no palette, so the teams would look alike. */
    if (convention == MRW_SKINS_STUB || skin->texture.team_colored || !*name)
        return NULL;
    if (convention == MRW_SKINS_PRIMEXT)
        return try_primext(self, name, "");
    return try_image(self, "materials/%.*s/%.*s.tga", stem_of(self->model), self->model,
                     stem_of(name), name);
}

static void search_folders(finder *self, mrw_found_skin *skin)
{
    static const mrw_skin_convention order[] = {MRW_SKINS_XASH3D, MRW_SKINS_PRIMEXT,
                                                MRW_SKINS_STUB};
    const mrw_skin_search *search = self->search;
    const char *name = skin->texture.name;
    for (size_t i = 0; i < MRW_COUNT_OF(order) && !skin->convention; i++) {
        if (search->conventions & order[i])
            skin->paths[MRW_MAP_COLOR] = find_image(self, skin, order[i]);
        skin->convention = skin->paths[MRW_MAP_COLOR] ? order[i] : 0;
    }
    if (skin->convention == MRW_SKINS_PRIMEXT) {
        skin->paths[MRW_MAP_NORMAL] = try_primext(self, name, "_norm");
        skin->paths[MRW_MAP_SPECULAR] = try_primext(self, name, "_gloss");
        skin->green_points_down = true;
    }
    if (!is_stub(skin) || !(search->conventions & MRW_SKINS_STUB))
        return;
    scale_stub(skin);
    if (!skin->convention && !self->failure.code)
        MRW_WARN(search->log,
                 "%.600s: the game has no models/texture/%.*s.tga or .bmp (the model's own skin is "
                 "drawn)",
                 search->model_path, stem_of(name), name);
}

/* A path on the disk is taken from its last folder of models on. */
static const char *path_in_game(const char *path)
{
    if (mrw_starts_ignoring_case(path, "models/"))
        return path;
    const char *found = path;
    for (const char *slash = path; (slash = strchr(slash, '/')) != NULL; slash++)
        found = mrw_starts_ignoring_case(slash, "/models/") ? slash + 1 : found;
    return found;
}

bool mrw_skins_find(mrw_skin_search *search, mrw_error *error)
{
    char *model = mrw_arena_copy_text(&search->arena, search->model_path, SIZE_MAX, error);
    if (!model)
        return false;
    mrw_use_forward_slashes(model);
    finder self = {.search = search, .model = path_in_game(model)};
    follow_list(&self, MRW_SKINS_METAHOOK, "_external.txt");
    follow_list(&self, MRW_SKINS_CSLDR, ".txt");
    for (uint32_t i = 0; i < search->skin_count; i++)
        search_folders(&self, &search->skins[i]);
    return !self.failure.code || MRW_FAIL_WITH(error, &self.failure);
}
