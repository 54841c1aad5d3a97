#include "core/material/replacement.h"

#include "core/base/base.h"

#include <math.h>

bool mrw_skin_search_begin(mrw_skin_search *search, const mrw_model *model, mrw_error *error)
{
    mrw_arena *arena = &search->arena;
    search->skin_count = model->info.texture_count;
    search->model_path = mrw_arena_copy_text(arena, model->info.path, SIZE_MAX, error);
    search->skins = mrw_arena_allocate(arena, search->skin_count, sizeof *search->skins, error);
    if (!search->model_path || !search->skins)
        return false;
    for (uint32_t i = 0; i < search->skin_count; i++) {
        mrw_found_skin *skin = &search->skins[i];
        *skin = (mrw_found_skin){model->textures[i].info, model->textures[i].keys, .paths = {0}};
        skin->texture.name = mrw_arena_copy_text(arena, skin->texture.name, SIZE_MAX, error);
        if (!skin->texture.name)
            return false;
    }
    return true;
}

bool mrw_replacement_init(mrw_replacement *made, mrw_catalog *catalog, const mrw_found_skin *skin,
                          mrw_error *error)
{
    static const char *const names[MRW_MAP_COUNT] = {"uBaseTexture", "uNormalMap", "uSpecularMap"};
    bool has_maps = skin->paths[MRW_MAP_NORMAL] || skin->paths[MRW_MAP_SPECULAR];
    const mrw_manifest *manifest =
        mrw_catalog_get(catalog, has_maps ? MRW_PROGRAM_NORMAL_MAP : MRW_PROGRAM_STUDIO, error);
    *made = (mrw_replacement){.material = mrw_material_new(catalog->images, manifest, error),
                              .info.convention = skin->convention,
                              .scale = {skin->scale[0], skin->scale[1]},
                              .texture_size = {skin->texture.width, skin->texture.height}};
    if (!made->material)
        return false;
    mrw_given_value down = {MRW_PARAMETER_SCALAR, .numbers = {1}};
    if (has_maps && skin->green_points_down)
        mrw_material_set(made->material, "uNormalGreen", &down, MRW_PATH_SKIN, NULL);
    for (mrw_skin_map map = MRW_MAP_COLOR; map < MRW_MAP_COUNT; map++) {
        mrw_given_value image = {MRW_PARAMETER_TEXTURE, .path = skin->paths[map]};
        if (image.path &&
            !mrw_material_set(made->material, names[map], &image, MRW_PATH_SKIN, error))
            return false;
    }
    return true;
}

static uint16_t find_divisor(float scale, uint32_t texture_size, uint32_t image_size)
{
    float divisor =
        scale > 0 ? scale * (float)image_size : (scale < 0 ? -scale : 1) * (float)texture_size;
    return (uint16_t)fminf(fmaxf(divisor + 0.5f, 1), UINT16_MAX);
}

const mrw_surface *mrw_replacement_apply(mrw_replacement *replacement, const mrw_surface *own,
                                         const mrw_surface *over)
{
    mrw_material_image *image = mrw_base_image(own);
    if (!image)
        return over;
    replacement->info =
        (mrw_replacement_info){image->path, replacement->info.convention, image->pixels.width,
                               image->pixels.height, image->pixels.rgba};
    mrw_surface *surface = &replacement->surface;
    *surface = over ? *over : *own;
    surface->images[surface->program->roles[MRW_ROLE_BASE_TEXTURE]->index] = image;
    for (int axis = 0; axis < 2; axis++)
        surface->skin_size[axis] = find_divisor(
            replacement->scale[axis], replacement->texture_size[axis], image->file_size[axis]);
    return surface;
}
