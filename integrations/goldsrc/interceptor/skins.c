/* Queued draws hold the engine's own textures, so they are submitted just before it rewrites or
 * frees one. Xash3D does that in StudioSetRemapColors, and GoldSrc in StudioSetupSkin. */
#include "interceptor/interceptor.h"

#define VIEW_MODEL_OWNER (-1)

static bool is_xash3d(const mrw_interceptor *self)
{
    return self->desc.host == MRW_SHADING_XASH3D;
}

/* In GoldSrc the view model shares its player's textures; in Xash3D temporary entities share. */
static int32_t owner_of(const mrw_interceptor *self, const engine_entity *entity)
{
    if (!is_xash3d(self))
        return entity->index;
    return entity == self->engine->view_entity() ? VIEW_MODEL_OWNER : entity->current.number;
}

static mrw_team_record *record_of(mrw_interceptor *self, int32_t owner)
{
    return &self->skins.records[(uint32_t)owner % MRW_TEAM_RECORD_COUNT];
}

/* A client need not set the render model, so the entity's own counts too. */
static mrw_team_key key_of(const mrw_interceptor *self, const engine_entity *entity)
{
    return (mrw_team_key){self->draw.render_model, entity->model, self->skins.top,
                          self->skins.bottom};
}

static bool equal_keys(mrw_team_key a, mrw_team_key b)
{
    return a.render_model == b.render_model && a.entity_model == b.entity_model && a.top == b.top &&
           a.bottom == b.bottom;
}

static void release(mrw_interceptor *self, mrw_team_record *record)
{
    if (record->run == self->run)
        mrw_end_engine_run(self);
    if (record->masked_view == self->effects_view)
        mrw_secure_views(self->renderer);
    record->run = record->masked_view = record->name_count = 0;
}

void mrw_on_team_colors(mrw_interceptor *self, int top, int bottom)
{
    mrw_engine_skins *skins = &self->skins;
    skins->top = top;
    skins->bottom = bottom;
    skins->are_colored = true;
    const engine_entity *entity = is_xash3d(self) ? self->engine->current_entity() : NULL;
    if (!entity)
        return;
    int32_t owner = owner_of(self, entity);
    mrw_team_record *record = record_of(self, owner);
    size_t place = (size_t)(record - skins->records);
    if (!(skins->in_use[place / 32] >> place % 32 & 1))
        return;
    if (record->owner == owner && !equal_keys(record->key, key_of(self, entity)))
        release(self, record);
}

void mrw_on_foreign_skin(mrw_interceptor *self)
{
    const engine_entity *entity = is_xash3d(self) ? NULL : self->engine->current_entity();
    if (entity && record_of(self, entity->index)->owner == entity->index)
        release(self, record_of(self, entity->index));
}

/* In memory, a record's offset of its pixels is a slot of the engine's. */
static uint32_t read_slot(const void *records, uint32_t texture)
{
    return mrw_read_texture_field(records, texture, offsetof(mrw_mdl_texture, pixels));
}

/* Where the engine binds it, its cache of the binding stays true. */
static uint32_t ask_for_name(mrw_interceptor *self, const engine_entity *entity,
                             mrw_mdl_header *header, uint32_t texture)
{
    const engine_render_api *api = &self->render_api;
    const void *records = api->current_textures && !self->settings.shows_lightmap
                              ? api->current_textures(entity)
                              : NULL;
    if (records)
        return (uint32_t)api->get_parameter(ENGINE_PARAMETER_GL_TEXTURE,
                                            (int)read_slot(records, texture));
    self->engine->set_up_skin(header, (int)texture);
    return mrw_read_bound_texture(&self->context);
}

static uint32_t find_team_name(mrw_interceptor *self, const engine_entity *entity,
                               mrw_mdl_header *header, uint32_t texture)
{
    int32_t owner = owner_of(self, entity);
    mrw_team_record *record = record_of(self, owner);
    mrw_team_key key = key_of(self, entity);
    if (record->owner != owner || !equal_keys(record->key, key)) {
        release(self, record);
        record->owner = owner;
        record->key = key;
    }
    /* Xash3D's menu makes textures anew without a word, so there a name holds for one run. */
    if (record->revision != self->skins.revision || (is_xash3d(self) && record->run != self->run))
        record->name_count = 0;
    record->revision = self->skins.revision;

    const mrw_engine_texture *known = &self->draw.model->textures[texture];
    size_t place = (size_t)(record - self->skins.records);
    self->skins.in_use[place / 32] |= 1u << place % 32;
    record->run = self->run;
    if (known->flags & MRW_TEXTURE_MASKED)
        record->masked_view = self->effects_view;
    for (uint32_t i = 0; i < record->name_count; i++) {
        if (record->names[i].texture == known)
            return record->names[i].name;
    }
    uint32_t name = ask_for_name(self, entity, header, texture);
    if (record->name_count < MRW_TEAM_NAME_COUNT) {
        record->names[record->name_count].texture = known;
        record->names[record->name_count++].name = name;
    }
    return name;
}

/* A game that replaces a skin writes another slot into the texture's record. */
static uint32_t find_shared_name(mrw_interceptor *self, const engine_entity *entity,
                                 mrw_mdl_header *header, uint32_t texture)
{
    mrw_engine_texture *known = &self->draw.model->textures[texture];
    uint32_t slot = read_slot((const uint8_t *)header + header->textures.offset, texture);
    if (known->revision != self->skins.revision || known->slot != slot) {
        known->name = ask_for_name(self, entity, header, texture);
        known->revision = self->skins.revision;
        known->slot = slot;
    }
    return known->name;
}

void mrw_resolve_skin(mrw_interceptor *self, const engine_entity *entity, mrw_mdl_header *header,
                      uint32_t texture)
{
    mrw_known_model *model = self->draw.model;
    mrw_host_skin *skin = &model->skins[texture];
    /* Once the colours are set, Xash3D takes all skins from the render model, whatever is drawn. */
    bool is_own = is_xash3d(self) ? self->skins.are_colored &&
                                        (!skin->lasting || self->draw.render_model != model->model)
                                  : entity->index > 0 && !skin->lasting;
    skin->texture = is_own ? find_team_name(self, entity, header, texture)
                           : find_shared_name(self, entity, header, texture);
    skin->drops_anisotropy = self->switched_off[MRW_SWITCH_ANISOTROPY];
}
