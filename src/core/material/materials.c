#include "core/material/materials.h"

#include "core/model/store.h"

/* What a model's files give each of its textures, worked out when it is first drawn. One
 * allocation, which the model points to and this file frees. */
typedef struct mrw_material_table {
    uint64_t serial; /* no other table has had it */
    uint32_t texture_count;
    const mrw_texture *textures;  /* the model's */
    mrw_material **documented;    /* by texture: the document's material, or NULL */
    const mrw_surface **surfaces; /* of the last choice, by texture */
    mrw_document *document;       /* NULL if no entry applies, and while it is being read */
    const char *path;             /* of the document */
    uint64_t path_key;
    uint64_t search_serial;        /* 0 until its replacement skins are looked for */
    mrw_replacement *replacements; /* NULL, or by texture; a second allocation */
} mrw_material_table;

/* NULL if the id is stale, or the model has none yet. */
static mrw_material_table *find_table(const mrw_materials *materials, mrw_model_id model)
{
    const mrw_model *found =
        mrw_id_pool_find(&materials->models->ids, model.index, model.generation);
    return found ? found->materials : NULL;
}

/* After a file callback. NULL if that has freed the table, or put another in its place. */
static mrw_material_table *find_same_table(const mrw_materials *materials, mrw_model_id model,
                                           uint64_t serial)
{
    mrw_material_table *table = find_table(materials, model);
    return table && table->serial == serial ? table : NULL;
}

static void forget_replacements(mrw_materials *materials, mrw_material_table *table)
{
    for (uint32_t i = 0; table->replacements && i < table->texture_count; i++)
        mrw_material_release(table->replacements[i].material);
    mrw_release(&materials->device->allocator, table->replacements);
    table->replacements = NULL;
    table->search_serial = 0;
}

void mrw_materials_forget_model(mrw_materials *materials, mrw_model *model)
{
    mrw_material_table *table = model->materials;
    if (!table)
        return;
    forget_replacements(materials, table);
    mrw_document_free(table->document);
    mrw_release(&materials->device->allocator, table);
    model->materials = NULL;
}

static mrw_material_table *add_empty(mrw_materials *materials, mrw_model *model, mrw_error *error)
{
    assert(!model->materials);
    size_t count = model->info.texture_count, stem = mrw_stem_length(model->info.path);
    size_t size = sizeof(mrw_material_table) + 2 * count * sizeof(void *) + stem + sizeof ".mat";
    mrw_material_table *table = mrw_allocate_zeroed(&materials->device->allocator, 1, size, error);
    if (!table)
        return NULL;
    table->serial = ++materials->last_serial;
    table->texture_count = model->info.texture_count;
    table->textures = model->textures;
    table->documented = (mrw_material **)(table + 1);
    table->surfaces = (const mrw_surface **)(table->documented + count);
    char *path = memcpy((void *)(table->surfaces + count), model->info.path, stem);
    memcpy(path + stem, ".mat", sizeof ".mat");
    table->path = path;
    table->path_key = mrw_name_key(path);
    return model->materials = table;
}

/* Takes the document over. Entries for textures that the model lacks are ignored. */
static void assign_document(mrw_material_table *table, mrw_document *document)
{
    for (uint32_t i = 0; i < table->texture_count; i++) {
        for (uint32_t entry = 0; entry < document->entry_count; entry++) {
            if (mrw_keys_match(table->textures[i].keys, document->entries[entry].texture_key)) {
                table->documented[i] = document->entries[entry].material;
                table->document = document;
                break;
            }
        }
    }
    if (!table->document)
        mrw_document_free(document);
}

/* False if it is worth trying again. */
static bool note_failure(mrw_materials *materials, mrw_model *model, const mrw_error *cause,
                         mrw_error *error)
{
    if (cause->code != MRW_ERROR_NOT_FOUND && cause->code != MRW_ERROR_CANCELLED)
        MRW_WARN(&materials->device->log, "%.980s (the document is ignored)", cause->message);
    if (cause->code != MRW_ERROR_OUT_OF_MEMORY && cause->code != MRW_ERROR_CANCELLED)
        return true;
    mrw_materials_forget_model(materials, model);
    return MRW_FAIL_WITH(error, cause);
}

/* Makes the table of a model that has none, reading its document and logging its faults. File
 * callbacks run. It fails if the id is stale, or if it was cancelled or memory ran out, of which
 * nothing is remembered. */
static bool read_table(mrw_materials *materials, mrw_model_id model, mrw_error *error)
{
    mrw_model *loaded = mrw_cache_get(materials->models, model, error);
    if (!loaded)
        return false;
    mrw_error cause;
    mrw_material_table *table = add_empty(materials, loaded, &cause);
    if (!table)
        return note_failure(materials, loaded, &cause, error);
    uint64_t serial = table->serial;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &materials->device->allocator};
    bool was_read =
        mrw_read_document_file(materials->game.files, table->path, &arena, &file, &cause);
    bool is_wanted = find_same_table(materials, model, serial) != NULL;
    mrw_document *document = was_read && is_wanted
                                 ? mrw_load_document(&materials->programs, &file, false, &cause)
                                 : NULL;
    mrw_arena_release(&arena);
    if (!is_wanted)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED,
                        "the model or its document was unloaded while the document was being read");
    if (!document)
        return note_failure(materials, loaded, &cause, error);
    assign_document(table, document);
    return true;
}

static bool add_replacements(mrw_materials *materials, mrw_material_table *table,
                             const mrw_found_skin *skins, mrw_error *error)
{
    for (uint32_t i = 0; i < table->texture_count; i++) {
        if (!skins[i].paths[MRW_MAP_COLOR])
            continue;
        if (!table->replacements)
            table->replacements =
                mrw_allocate_zeroed(&materials->device->allocator, table->texture_count,
                                    sizeof *table->replacements, error);
        if (!table->replacements ||
            !mrw_replacement_init(&table->replacements[i], &materials->programs, &skins[i], error))
            return false;
    }
    return true;
}

/* File callbacks run, and the table may be gone afterwards. */
static void find_replacements(mrw_materials *materials, mrw_model_id model)
{
    mrw_material_table *table = find_table(materials, model);
    uint64_t serial = table->search_serial = ++materials->last_serial;
    if (!materials->images.hooks.find_skins || !materials->skin_conventions ||
        table->texture_count == 0)
        return;
    mrw_error cause;
    mrw_skin_search search = {&materials->game, &materials->device->log,
                              materials->skin_conventions,
                              .arena.allocator = &materials->device->allocator};
    bool found =
        mrw_skin_search_begin(&search, mrw_cache_get(materials->models, model, NULL), &cause) &&
        materials->images.hooks.find_skins(&search, &cause);
    table = find_table(materials, model);
    if (table && table->search_serial == serial &&
        !(found && add_replacements(materials, table, search.skins, &cause))) {
        forget_replacements(materials, table);
        if (cause.code != MRW_ERROR_CANCELLED)
            MRW_WARN(search.log, "%.900s (replacement skins are left out)", cause.message);
    }
    mrw_arena_release(&search.arena);
}

/* Reads what the model's table lacks. NULL if that fails, or a callback put another in its place.
 */
static const mrw_material_table *complete_table(mrw_materials *materials, mrw_model_id model)
{
    if (!find_table(materials, model) && !read_table(materials, model, NULL))
        return NULL;
    const mrw_material_table *table = find_table(materials, model);
    uint64_t serial = table->serial;
    if (!table->search_serial)
        find_replacements(materials, model);
    return find_same_table(materials, model, serial);
}

/* Chooses each texture's material. Every material reaches drawing through here, so this is where
 * whatever could hide or reveal a model is guarded.
 *
 * A file callback can change anything. So choosing reads nothing: it names a file that it lacks,
 * and starts again from the ids once that has been read. */

/* All that offers one draw a material, but for its descriptor. */
typedef struct candidates {
    const mrw_material_table *table;
    const mrw_listener *edit; /* may be NULL */
    mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES];
    uint32_t bound_count;
} candidates;

/* The candidate that one texture takes. */
typedef struct choice {
    mrw_material_origin origin;
    mrw_material *material;           /* NULL for the flags */
    const mrw_entity_material *bound; /* for a binding */
} choice;

static void find_candidates(const mrw_materials *materials, const mrw_material_table *table,
                            uint32_t entity, candidates *offered)
{
    bool is_edited = materials->editor_count > 0 && !mrw_materials_are_locked(materials);
    const mrw_listener *edit = is_edited ? materials->listeners : NULL;
    while (edit && !(edit->hooks->find_edited && edit->document_key == table->path_key))
        edit = edit->next;
    offered->table = table;
    offered->edit = edit;
    offered->bound_count = mrw_materials_find_bound(materials, entity, offered->bound);
}

static mrw_material *find_host_material(mrw_materials *materials, mrw_material_id id)
{
    mrw_material *material = mrw_id_pool_find(&materials->host_materials, id.index, id.generation);
    if (!material && !mrw_material_is_null(id) && !materials->stale_id_logged) {
        materials->stale_id_logged = true;
        MRW_WARN(&materials->device->log,
                 "a draw names a material that was destroyed; it is passed over");
    }
    return material;
}

static choice choose_one(mrw_materials *materials, const candidates *offered, uint32_t index,
                         const mrw_material_id *id)
{
    assert(index < offered->table->texture_count);
    const mrw_texture *texture = &offered->table->textures[index];
    mrw_material *edited =
        offered->edit ? offered->edit->hooks->find_edited(offered->edit, texture->keys.own) : NULL;
    if (edited)
        return (choice){MRW_MATERIAL_FROM_EDIT, edited, NULL};
    mrw_material *own = id ? find_host_material(materials, *id) : NULL;
    if (own)
        return (choice){MRW_MATERIAL_FROM_HOST, own, NULL};
    for (const mrw_entity_material *bound = offered->bound;
         bound < offered->bound + offered->bound_count; bound++) {
        if (mrw_keys_match(texture->keys, bound->texture_key))
            return (choice){MRW_MATERIAL_FROM_BINDING, bound->material, bound};
    }
    mrw_material *documented = offered->table->documented[index];
    return (choice){documented ? MRW_MATERIAL_FROM_DOCUMENT : MRW_MATERIAL_FROM_FLAGS, documented,
                    NULL};
}

/* Returns an image that the surface lacks because nobody has tried to read it, or NULL. */
static mrw_cached_image *make_surface(const mrw_materials *materials, choice chosen)
{
    mrw_material *material = chosen.material;
    const mrw_material_program *program = &material->manifest->program;
    float *shown = material->values + program->value_count;
    memcpy(shown, material->values, program->value_count * sizeof *shown);
    material->surface.is_guarded = materials->connected && !materials->in_own_game;
    if (materials->connected && chosen.origin != MRW_MATERIAL_FROM_EDIT)
        mrw_guard_effects(program, shown);
    if (material->surface.is_guarded)
        mrw_guard_coverage(program, shown);
    material->surface.program = program;
    material->surface.values = shown;

    mrw_cached_image *unread = NULL;
    for (uint32_t i = 0; i < program->image_count; i++) {
        mrw_cached_image *cached = material->images[i];
        material->surface.images[i] = cached && cached->image.pixels.rgba ? &cached->image : NULL;
        if (cached && cached->state == MRW_UNREAD && !unread)
            unread = cached;
    }
    material->revision = unread ? 0 : materials->images.revision;
    return unread;
}

static const mrw_surface *surface_of(mrw_materials *materials, const candidates *offered,
                                     choice chosen, mrw_cached_image **unread)
{
    mrw_material *material = chosen.material;
    if (!material || material->manifest == &mrw_legacy_manifest)
        return NULL;
    if (material->revision != materials->images.revision) {
        mrw_cached_image *lacking = make_surface(materials, chosen);
        *unread = *unread ? *unread : lacking;
    }
    if (!chosen.bound)
        return &material->surface;
    mrw_surface *surface = &materials->bound_surfaces[chosen.bound - offered->bound];
    *surface = material->surface;
    surface->values = chosen.bound->values;
    return surface;
}

/* `over` may be NULL. One with an image of its own, or with no place for one, stays as it is. */
static const mrw_surface *replace_skin(mrw_materials *materials, mrw_replacement *replacement,
                                       const mrw_surface *over, mrw_cached_image **unread)
{
    const mrw_slot *base = over ? over->program->roles[MRW_ROLE_BASE_TEXTURE] : NULL;
    if (!replacement->material || (over && (!base || over->images[base->index])))
        return over;
    choice own = {MRW_MATERIAL_FROM_FLAGS, replacement->material, NULL};
    return mrw_replacement_apply(replacement, surface_of(materials, NULL, own, unread), over);
}

static const mrw_surface *const *choose_all(mrw_materials *materials,
                                            const mrw_material_table *table, uint32_t entity,
                                            const mrw_material_id *ids, mrw_cached_image **unread)
{
    candidates offered;
    find_candidates(materials, table, entity, &offered);
    if (!ids && !table->document && !table->replacements && offered.bound_count == 0 &&
        !offered.edit)
        return NULL;
    bool any = false;
    for (uint32_t i = 0; i < table->texture_count; i++) {
        choice chosen = choose_one(materials, &offered, i, ids ? &ids[i] : NULL);
        table->surfaces[i] = surface_of(materials, &offered, chosen, unread);
        if (table->replacements)
            table->surfaces[i] =
                replace_skin(materials, &table->replacements[i], table->surfaces[i], unread);
        any |= table->surfaces[i] != NULL;
    }
    return any ? table->surfaces : NULL;
}

const mrw_surface *const *mrw_materials_choose(mrw_materials *materials, mrw_model_id model,
                                               uint32_t entity, const mrw_material_id *ids)
{
    if (materials->disabled)
        return NULL;
    const mrw_material_table *table = find_table(materials, model);
    bool may_be_bound = entity && materials->binder;
    if (!table || !table->search_serial)
        table = complete_table(materials, model);
    if (!table || (!table->document && !table->replacements && !ids && !may_be_bound &&
                   materials->editor_count == 0))
        return NULL;

    /* A callback that reloads the model may leave it more textures than `ids` has. */
    uint64_t serial = table->serial;
    size_t reads_left = table->texture_count * (MRW_MAX_MATERIAL_IMAGES + MRW_MAP_COUNT);
    for (;;) {
        mrw_cached_image *unread = NULL;
        const mrw_surface *const *surfaces =
            materials->disabled ? NULL : choose_all(materials, table, entity, ids, &unread);
        if (!unread || reads_left == 0)
            return surfaces;
        reads_left = mrw_images_read(&materials->images, unread) ? reads_left - 1 : 0;
        table = find_same_table(materials, model, serial);
        if (!table)
            return NULL;
    }
}

const mrw_replacement_info *mrw_materials_find_replacement(mrw_materials *materials,
                                                           mrw_model_id model, uint32_t texture)
{
    const mrw_material_table *table = materials->disabled ? NULL : complete_table(materials, model);
    for (int reads = 0; table && table->replacements && texture < table->texture_count; reads++) {
        mrw_replacement *replacement = &table->replacements[texture];
        mrw_cached_image *unread = NULL;
        bool applies = replace_skin(materials, replacement, NULL, &unread) != NULL;
        if (!unread || reads == MRW_MAP_COUNT)
            return applies ? &replacement->info : NULL;
        mrw_images_read(&materials->images, unread);
        table = find_table(materials, model);
    }
    return NULL;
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
    candidates offered;
    if (!materials->disabled) {
        if (!find_table(materials, query->model) && !read_table(materials, query->model, error))
            return false;
        find_candidates(materials, find_table(materials, query->model), query->entity, &offered);
        chosen = choose_one(materials, &offered, query->texture, &query->material);
    }
    if (origin)
        *origin = chosen.origin;
    if (copy)
        *copy = chosen.bound ? mrw_entity_material_copy(chosen.bound, error)
                : chosen.material
                    ? mrw_material_copy(chosen.material, error)
                    : mrw_material_new(&materials->images, &mrw_legacy_manifest, error);
    return !copy || *copy;
}

/* Reloading and phases. */

void mrw_materials_init(mrw_materials *materials, const mrw_model_cache *models,
                        const mrw_files *files)
{
    const mrw_device *device = models->store->device;
    *materials = (mrw_materials){
        .models = models,
        .device = device,
        .game.files = files,
        .skin_conventions = MRW_SKINS_USUAL,
        .programs.images = &materials->images,
        .images = {.device = device, .game = &materials->game, .revision = 1},
    };
}

void mrw_materials_forget_replacements(mrw_materials *materials)
{
    for (uint32_t i = 0; i < materials->models->ids.count; i++) {
        const mrw_model *model = mrw_cache_at(materials->models, i);
        if (model && model->materials)
            forget_replacements(materials, model->materials);
    }
}

void mrw_materials_forget_documents(mrw_materials *materials, const char *path)
{
    for (uint32_t i = 0; i < materials->models->ids.count; i++) {
        mrw_model *model = mrw_cache_at(materials->models, i);
        if (model && model->materials &&
            (!path || mrw_equal_ignoring_case(model->materials->path, path)))
            mrw_materials_forget_model(materials, model);
    }
}

void mrw_materials_change_map(mrw_materials *materials)
{
    mrw_images_trim(&materials->images);
    materials->stale_id_logged = false;
}

void mrw_materials_disconnect(mrw_materials *materials)
{
    mrw_images_forget(&materials->images, NULL);
    mrw_images_trim(&materials->images);
}

void mrw_materials_release(mrw_materials *materials)
{
    const mrw_allocator *allocator = &materials->device->allocator;
    assert(!materials->binder && materials->editor_count == 0);
    for (uint32_t i = 0; i < materials->host_materials.count; i++)
        mrw_material_release(materials->host_materials.slots[i].item);
    mrw_id_pool_release(&materials->host_materials, allocator);
    mrw_catalog_release(&materials->programs);
    mrw_images_trim(&materials->images);
    mrw_release(allocator, materials->game.directory);
    materials->game.directory = NULL;
}
