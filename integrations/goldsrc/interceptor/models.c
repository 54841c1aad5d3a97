#include "interceptor/interceptor.h"
#include "interceptor/support.h"

static mrw_known_model **slot_of(const mrw_engine_models *models, const engine_model *model)
{
    /* The engines keep their models in one array, so this spreads them perfectly. */
    size_t index = (uintptr_t)model / sizeof *model;
    for (;; index++) {
        mrw_known_model **slot = &models->slots[index & (models->capacity - 1)];
        if (!*slot || (*slot)->model == model)
            return slot;
    }
}

static bool grow(mrw_engine_models *models, const mrw_allocator *allocator)
{
    mrw_engine_models grown = *models;
    grown.capacity = models->capacity ? models->capacity * 2 : 64;
    grown.slots = allocate_zeroed(allocator, grown.capacity * sizeof(mrw_known_model *), NULL);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < models->capacity; i++) {
        if (models->slots[i])
            *slot_of(&grown, models->slots[i]->model) = models->slots[i];
    }
    deallocate(allocator, models->slots);
    *models = grown;
    return true;
}

static mrw_known_model *find_or_add(mrw_interceptor *self, engine_model *model)
{
    mrw_engine_models *models = &self->models;
    mrw_known_model *known = models->capacity ? *slot_of(models, model) : NULL;
    if (known || (models->count >= models->capacity / 2 && !grow(models, &self->desc.allocator)))
        return known;
    known = allocate_zeroed(&self->desc.allocator, sizeof *known, NULL);
    if (known) {
        known->model = model;
        *slot_of(models, model) = known;
        models->count++;
    }
    return known;
}

static void release_copy(mrw_interceptor *self, mrw_known_model *known)
{
    self->skins.revision += !mrw_model_is_null(known->id);
    self->stats.models -= !mrw_model_is_null(known->id);
    deallocate(&self->desc.allocator, known->skins);
    deallocate(&self->desc.allocator, known->fault);
    known->id = (mrw_model_id){0};
    known->skins = NULL;
    known->fault = NULL;
}

/* The engine has moved the model, or dropped it. */
static void vacate(mrw_interceptor *self, mrw_known_model *known)
{
    if (self->draw.model == known)
        mrw_abandon_engine_draw(self);
    if (!mrw_model_is_null(known->id)) {
        mrw_end_engine_run(self);
        mrw_model_unload(self->renderer, known->id);
    }
    release_copy(self, known);
    *known = (mrw_known_model){.model = known->model};
}

void mrw_note_engine_model(mrw_interceptor *self, engine_model *model, mrw_mdl_header *header)
{
    mrw_known_model *known = model && header ? find_or_add(self, model) : NULL;
    if (known && known->header == header && known->length == header->length &&
        strncmp(known->name, model->name, sizeof model->name) == 0) {
        self->models.latest = known;
        return;
    }

    mrw_known_model *evicted = mrw_find_engine_model(&self->models, header);
    if (evicted)
        vacate(self, evicted);
    if (!known)
        return;
    vacate(self, known);
    known->header = header;
    known->length = header->length;
    memcpy(known->name, model->name, sizeof model->name);
    self->models.latest = known;
}

mrw_known_model *mrw_find_engine_model(const mrw_engine_models *models,
                                       const mrw_mdl_header *header)
{
    if (!header)
        return NULL;
    if (models->latest && models->latest->header == header)
        return models->latest;
    for (uint32_t i = 0; i < models->capacity; i++) {
        if (models->slots[i] && models->slots[i]->header == header)
            return models->slots[i];
    }
    return NULL;
}

void mrw_forget_engine_models(mrw_interceptor *self)
{
    for (uint32_t i = 0; i < self->models.capacity; i++) {
        if (self->models.slots[i])
            release_copy(self, self->models.slots[i]);
        deallocate(&self->desc.allocator, self->models.slots[i]);
    }
    deallocate(&self->desc.allocator, self->models.slots);
    self->models = (mrw_engine_models){0};
}

/* GoldSrc keeps only what comes before the pixels, and leaves the length as it was. */
static mrw_memory_file resident_file(mrw_shading host, const char *name,
                                     const mrw_mdl_header *header)
{
    int32_t size = header->length;
    if (host == MRW_SHADING_GOLDSRC && header->textures.offset != 0 && header->pixel_data > 0 &&
        header->pixel_data < size)
        size = header->pixel_data;
    return (mrw_memory_file){name, header, size > 0 ? (size_t)size : 0};
}

static bool is_still_drawing(const mrw_interceptor *self, uint64_t serial, mrw_error *error)
{
    return self->draw.serial == serial ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED, "another draw came while a file was loading");
}

/* Loading the companion may push the model itself out of the engine's cache. */
static mrw_mdl_header *fetch_companion(mrw_interceptor *self, mrw_error *error)
{
    mrw_known_model *known = self->draw.model;
    uint64_t serial = self->draw.serial;
    engine_model *companion = known->companion, *model = known->model;
    char name[sizeof known->name + 8];
    if (!companion) {
        const char *dot = strrchr(known->name, '.');
        int stem = (int)(dot ? (size_t)(dot - known->name) : strlen(known->name));
        snprintf(name, sizeof name, "%.*sT.mdl", stem, known->name);
        companion = self->engine->model_for_name(name, false);
        if (!companion)
            mrw_set_error(error, MRW_ERROR_NO_COMPANION, "its texture companion %s is missing",
                          name);
    }
    mrw_mdl_header *textures = companion ? self->engine->model_data(companion) : NULL;
    if (self->draw.serial == serial)
        mrw_note_engine_model(self, model, self->engine->model_data(model));
    if (!is_still_drawing(self, serial, error))
        return NULL;
    known->companion = companion;
    if (companion && !textures)
        mrw_set_error(error, MRW_ERROR_NO_COMPANION, "its texture companion did not load");
    return textures;
}

static bool keep_fault(mrw_interceptor *self, mrw_known_model *known, const mrw_error *error)
{
    known->fault = allocate_zeroed(&self->desc.allocator, sizeof *error, NULL);
    if (known->fault)
        *known->fault = *error;
    return known->fault != NULL;
}

static bool adopt(mrw_interceptor *self, mrw_known_model *known, mrw_model_id id, mrw_error *error)
{
    const mrw_model_info *info = mrw_model_get_info(self->renderer, id);
    if (info->draw_error) {
        /* The renderer has logged this one. */
        *error = *info->draw_error;
        keep_fault(self, known, error);
        return false;
    }
    size_t size = (info->texture_count + 1) * (sizeof *known->skins + sizeof *known->textures);
    known->skins = allocate_zeroed(&self->desc.allocator, size, error);
    if (!known->skins)
        return false;
    known->textures = (void *)(known->skins + info->texture_count);
    known->texture_count = info->texture_count;
    for (uint32_t i = 0; i < info->texture_count; i++) {
        const mrw_texture_info *texture = mrw_model_get_texture(self->renderer, id, i);
        known->textures[i].flags = texture->flags;
        known->textures[i].is_one_row = texture->height == 1 && texture->width > 1;
        known->skins[i].lasting = !texture->team_colored;
    }
    known->id = id;
    self->stats.models++;
    return true;
}

static bool load(mrw_interceptor *self, const mrw_mdl_header *textures, mrw_error *error)
{
    mrw_known_model *known = self->draw.model;
    uint64_t serial = self->draw.serial;
    release_copy(self, known);

    /* The names are copied because a file callback may change the map, and free the record. */
    char names[2][sizeof known->name] = {{0}};
    memcpy(names[0], known->name, sizeof known->name);
    if (known->companion)
        memcpy(names[1], known->companion->name, sizeof known->companion->name);
    mrw_memory_file files[] = {resident_file(self->desc.host, names[0], known->header),
                               resident_file(self->desc.host, names[1], textures)};
    mrw_model_id id =
        mrw_model_load_resident(self->renderer, files, known->companion ? 2 : 1, error);
    return is_still_drawing(self, serial, error) && !mrw_model_is_null(id) &&
           adopt(self, known, id, error);
}

/* Names the fault after the model, and logs it once. */
static void report_fault(mrw_interceptor *self, mrw_known_model *known, mrw_error *error)
{
    if (strncmp(error->message, known->name, strlen(known->name)) != 0)
        mrw_set_error(error, error->code, "%s: %s", known->name, error->message);
    if (!known->fault && keep_fault(self, known, error))
        mrw_warn(&self->desc.log, error->message);
}

/* Without the room for lights that are not live, which is nearly all of it. */
static void copy_light(mrw_engine_light *to, const mrw_engine_light *from)
{
    memcpy(to, from,
           offsetof(mrw_engine_light, live.lights) + from->live.count * sizeof(mrw_entity_light));
}

mrw_mdl_header *mrw_prepare_engine_model(mrw_interceptor *self, mrw_error *error)
{
    mrw_known_model *known = self->draw.model;
    if (known->fault) {
        *error = *known->fault;
        return NULL;
    }
    bool apart = self->desc.host == MRW_SHADING_GOLDSRC && known->header->textures.offset == 0;
    bool loaded = mrw_model_get_info(self->renderer, known->id) != NULL;
    if (loaded && !apart)
        return known->header;

    uint64_t serial = self->draw.serial;
    mrw_engine_light light;
    copy_light(&light, &self->draw.light);
    mrw_mdl_header *textures = apart ? fetch_companion(self, error) : known->header;
    bool ready = textures && (loaded || load(self, textures, error));
    if (self->draw.serial != serial)
        return NULL;
    copy_light(&self->draw.light, &light);
    if (!ready && error->code != MRW_ERROR_OUT_OF_MEMORY && error->code != MRW_ERROR_CANCELLED)
        report_fault(self, known, error);
    return ready ? textures : NULL;
}
