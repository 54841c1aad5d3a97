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

static uint32_t parameter_of(const mrw_material *material, const char *name)
{
    int32_t index = mrw_manifest_find(material->manifest, name, NULL);
    assert(index >= 0);
    return (uint32_t)index;
}

/* On failure the caller still frees the material. */
static bool make_material(mrw_image_cache *images, mrw_catalog *catalog, const mrw_found_skin *skin,
                          mrw_material **material, mrw_error *error)
{
    static const char *const names[MRW_MAP_COUNT] = {"uBaseTexture", "uNormalMap", "uSpecularMap"};
    bool has_maps = skin->paths[MRW_MAP_NORMAL] || skin->paths[MRW_MAP_SPECULAR];
    const mrw_manifest *manifest =
        mrw_catalog_get(catalog, has_maps ? MRW_PROGRAM_NORMAL_MAP : MRW_PROGRAM_STUDIO, error);
    *material = manifest ? mrw_material_new(images, manifest, error) : NULL;
    if (!*material)
        return false;
    if (has_maps && skin->green_points_down)
        mrw_material_put_numbers(*material, parameter_of(*material, "uNormalGreen"), &(float){1});
    for (mrw_skin_map map = MRW_MAP_COLOR; map < MRW_MAP_COUNT; map++) {
        if (skin->paths[map] &&
            !mrw_material_put_image(images, *material, parameter_of(*material, names[map]),
                                    skin->paths[map], error))
            return false;
    }
    return true;
}

bool mrw_replacements_new(mrw_image_cache *images, mrw_catalog *catalog,
                          const mrw_skin_search *search, mrw_replacement **made, mrw_error *error)
{
    mrw_replacement *all = NULL;
    for (uint32_t i = 0; i < search->skin_count; i++) {
        const mrw_found_skin *skin = &search->skins[i];
        if (!skin->paths[MRW_MAP_COLOR])
            continue;
        if (!all)
            all = mrw_allocate_zeroed(&images->device->allocator, search->skin_count, sizeof *all,
                                      error);
        if (!all)
            return false;
        all[i] = (mrw_replacement){.info.convention = skin->convention,
                                   .scale = {skin->scale[0], skin->scale[1]},
                                   .texture_size = {skin->texture.width, skin->texture.height}};
        if (!make_material(images, catalog, skin, &all[i].material, error)) {
            mrw_replacements_free(images, all, search->skin_count);
            return false;
        }
    }
    *made = all;
    return true;
}

void mrw_replacements_free(mrw_image_cache *images, mrw_replacement *replacements, uint32_t count)
{
    for (uint32_t i = 0; replacements && i < count; i++)
        mrw_material_free(images, replacements[i].material);
    mrw_release(&images->device->allocator, replacements);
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
    replacement->info = (mrw_replacement_info){image->path, replacement->info.convention,
                                               image->width, image->height, image->rgba};
    mrw_surface *surface = &replacement->surface;
    *surface = over ? *over : *own;
    surface->images[surface->program->roles[MRW_ROLE_BASE_TEXTURE]->index] = image;
    for (int axis = 0; axis < 2; axis++)
        surface->skin_size[axis] = find_divisor(
            replacement->scale[axis], replacement->texture_size[axis], image->file_size[axis]);
    return surface;
}
