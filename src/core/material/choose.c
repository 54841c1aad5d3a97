/* Chooses each texture's material. Every material reaches drawing through here, so this is where
 * whatever could hide or reveal a model is guarded.
 *
 * A file callback can change anything. So choosing reads nothing: it names a file that it lacks,
 * and starts again from the ids once that has been read. */
#include "core/base/error.h"
#include "core/material/wardrobe.h"

#include <string.h>

typedef struct outfit {
    const mrw_wardrobe *wardrobe;
    const mrw_edit_hook *edit; /* may be NULL */
    mrw_bound_material bound[MRW_MAX_BOUND_TEXTURES];
    uint32_t bound_count;
} outfit;

typedef struct choice {
    mrw_material_origin origin;
    mrw_material *material;          /* NULL for the flags */
    const mrw_bound_material *bound; /* for a binding */
} choice;

static void guard_effects(const mrw_material_program *program, float *values)
{
    values[program->roles[MRW_ROLE_OCCLUDED_AMOUNT]->index] = 0;
    values[program->roles[MRW_ROLE_OUTLINE_WIDTH]->index] = 0;
}

static void guard_coverage(const mrw_material_program *program, float *values)
{
    values[program->roles[MRW_ROLE_DISSOLVE]->index] = 0;
    values[program->roles[MRW_ROLE_NOISE]->index] = 0;
    values[program->roles[MRW_ROLE_GLITCH_AMOUNT]->index] = 0;
}

void mrw_zero_guarded_values(const mrw_material_program *program, float *values)
{
    if (program->has_contract) {
        guard_effects(program, values);
        guard_coverage(program, values);
    }
}

static void gather(const mrw_materials *materials, const mrw_wardrobe *wardrobe, uint32_t entity,
                   outfit *worn)
{
    const mrw_binding_hook *hook = &materials->bindings;
    worn->wardrobe = wardrobe;
    worn->edit = materials->connected ? NULL : materials->edits;
    while (worn->edit && worn->edit->document_key != wardrobe->path_key)
        worn->edit = worn->edit->next;
    worn->bound_count = entity && hook->find ? hook->find(hook->user, entity, worn->bound) : 0;
}

static mrw_material *find_host_material(mrw_materials *materials, mrw_material_id id)
{
    mrw_material *material = mrw_id_pool_find(&materials->host_materials, id.index, id.generation);
    if (!material && !mrw_material_is_null(id) && !materials->stale_id_logged) {
        materials->stale_id_logged = true;
        mrw_log_message(&materials->device->log, MRW_LOG_WARNING,
                        "a draw names a material that was destroyed; it is passed over");
    }
    return material;
}

static choice choose_one(mrw_materials *materials, const outfit *worn, uint32_t index,
                         const mrw_material_id *id)
{
    const mrw_worn_texture *texture = &worn->wardrobe->textures[index];
    mrw_material *edited = worn->edit ? worn->edit->find(worn->edit, texture->keys.own) : NULL;
    if (edited)
        return (choice){MRW_MATERIAL_FROM_EDIT, edited, NULL};
    mrw_material *own = id ? find_host_material(materials, *id) : NULL;
    if (own)
        return (choice){MRW_MATERIAL_FROM_HOST, own, NULL};
    for (const mrw_bound_material *bound = worn->bound; bound < worn->bound + worn->bound_count;
         bound++) {
        if (mrw_keys_match(texture->keys, bound->texture_key))
            return (choice){MRW_MATERIAL_FROM_BINDING, bound->material, bound};
    }
    return (choice){texture->material ? MRW_MATERIAL_FROM_DOCUMENT : MRW_MATERIAL_FROM_FLAGS,
                    texture->material, NULL};
}

/* Returns an image that the surface lacks because nobody has tried to read it, or NULL. */
static mrw_cached_image *make_surface(const mrw_materials *materials, mrw_material *material)
{
    const mrw_material_program *program = &material->manifest->program;
    memcpy(material->shown, material->values, program->value_count * sizeof(float));
    material->surface.is_guarded = materials->connected && !materials->in_own_game;
    if (materials->connected && program->has_contract)
        guard_effects(program, material->shown);
    if (material->surface.is_guarded && program->has_contract)
        guard_coverage(program, material->shown);
    material->surface.program = program;
    material->surface.values = material->shown;

    mrw_cached_image *unread = NULL;
    for (uint32_t i = 0; i < program->image_count; i++) {
        mrw_cached_image *cached = material->images[i];
        material->surface.images[i] = cached && cached->image.rgba ? &cached->image : NULL;
        if (cached && cached->state == MRW_UNREAD && !unread)
            unread = cached;
    }
    material->revision = unread ? 0 : materials->images.revision;
    return unread;
}

static const mrw_surface *surface_of(mrw_materials *materials, const outfit *worn, choice chosen,
                                     mrw_cached_image **unread)
{
    mrw_material *material = chosen.material;
    if (!material || material->manifest == &mrw_legacy_manifest)
        return NULL;
    if (material->revision != materials->images.revision) {
        mrw_cached_image *lacking = make_surface(materials, material);
        *unread = *unread ? *unread : lacking;
    }
    if (!chosen.bound)
        return &material->surface;
    mrw_surface *surface = &materials->bound_surfaces[chosen.bound - worn->bound];
    *surface = material->surface;
    surface->values = chosen.bound->values;
    return surface;
}

static const mrw_surface *const *choose_all(mrw_materials *materials, mrw_model_id model,
                                            uint32_t entity, const mrw_material_id *ids,
                                            mrw_cached_image **unread)
{
    const mrw_wardrobe *wardrobe = mrw_wardrobe_find(materials, model);
    if (!wardrobe || materials->disabled)
        return NULL;
    outfit worn;
    gather(materials, wardrobe, entity, &worn);
    if (!ids && !wardrobe->document && worn.bound_count == 0 && !worn.edit)
        return NULL;
    bool any = false;
    for (uint32_t i = 0; i < wardrobe->texture_count; i++) {
        choice chosen = choose_one(materials, &worn, i, ids ? &ids[i] : NULL);
        wardrobe->surfaces[i] = surface_of(materials, &worn, chosen, unread);
        any |= wardrobe->surfaces[i] != NULL;
    }
    return any ? wardrobe->surfaces : NULL;
}

const mrw_surface *const *mrw_materials_choose(mrw_materials *materials, mrw_model_id model,
                                               uint32_t entity, const mrw_material_id *ids)
{
    if (materials->disabled)
        return NULL;
    const mrw_wardrobe *wardrobe = mrw_wardrobe_find(materials, model);
    bool may_be_bound = entity && materials->bindings.find;
    if (wardrobe && !wardrobe->document && !ids && !may_be_bound && !materials->edits)
        return NULL;
    if (!wardrobe && !mrw_wardrobe_read(materials, model, NULL))
        return NULL;

    /* A callback that reloads the model may leave it more textures than `ids` has. */
    uint64_t ticket = materials->wardrobes[model.index]->ticket;
    size_t reads_left = materials->wardrobes[model.index]->texture_count * MRW_MAX_MATERIAL_IMAGES;
    for (;;) {
        mrw_cached_image *unread = NULL;
        const mrw_surface *const *surfaces = choose_all(materials, model, entity, ids, &unread);
        if (!unread || reads_left == 0)
            return surfaces;
        reads_left = mrw_images_read(&materials->images, unread) ? reads_left - 1 : 0;
        wardrobe = mrw_wardrobe_find(materials, model);
        if (!wardrobe || wardrobe->ticket != ticket)
            return NULL;
    }
}

static bool copy_choice(mrw_materials *materials, choice chosen, mrw_material **copy,
                        mrw_error *error)
{
    const mrw_material *source = chosen.material;
    if (source)
        *copy = mrw_material_copy(&materials->images, source,
                                  chosen.bound ? chosen.bound->values : source->values, error);
    else
        *copy = mrw_material_new(&materials->images, &mrw_legacy_manifest, error);
    return *copy != NULL;
}

bool mrw_materials_query(mrw_materials *materials, const mrw_material_query *query,
                         mrw_material_origin *origin, mrw_material **copy, mrw_error *error)
{
    const mrw_model *model = mrw_cache_get(materials->models, query->model, error);
    if (!model)
        return false;
    if (query->texture >= model->info.texture_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", model->info.path,
                        query->texture);
    choice chosen = {MRW_MATERIAL_FROM_FLAGS, NULL, NULL};
    outfit worn;
    if (!materials->disabled) {
        if (!mrw_wardrobe_find(materials, query->model) &&
            !mrw_wardrobe_read(materials, query->model, error))
            return false;
        gather(materials, materials->wardrobes[query->model.index], query->entity, &worn);
        chosen = choose_one(materials, &worn, query->texture, &query->material);
    }
    if (origin)
        *origin = chosen.origin;
    return !copy || copy_choice(materials, chosen, copy, error);
}
