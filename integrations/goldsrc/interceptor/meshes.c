/* A body part's meshes: whether the engine draws them as Marrow would, and with which skins. */
#include "interceptor/part.h"

/* Xash3D lets the mask win where a texture has both flags. */
static uint32_t override_of(uint32_t flags)
{
    return flags & MRW_TEXTURE_MASKED ? MRW_TEXTURE_MASKED : flags & MRW_TEXTURE_ADDITIVE;
}

/* The overrides that Xash3D does not undo in this mode, so that later meshes inherit them. */
static uint32_t leaking_overrides(const mrw_interceptor *self)
{
    int mode = self->draw.renderer_mode;
    if (self->desc.host != MRW_SHADING_XASH3D || mode == MRW_RENDER_NORMAL)
        return 0;
    return MRW_TEXTURE_ADDITIVE | (mode == MRW_RENDER_ADDITIVE ? MRW_TEXTURE_MASKED : 0);
}

/* Games do change these in the engine's copy, for a draw or for good. */
static bool flags_are_as_loaded(const mrw_known_model *model, const mrw_mdl_header *header,
                                uint32_t texture)
{
    return (int32_t)texture < header->textures.count &&
           mrw_read_texture_field((const uint8_t *)header + header->textures.offset, texture,
                                  offsetof(mrw_mdl_texture, flags)) ==
               model->textures[texture].flags;
}

/* No source says how bright Sven Co-op's engine makes these. */
static bool is_unlit_in_sven_coop(const mrw_interceptor *self, uint32_t flags)
{
    return self->desc.sven_coop && (flags & MRW_TEXTURE_FULLBRIGHT) &&
           self->draw.renderer_mode != MRW_RENDER_ADDITIVE;
}

bool mrw_resolve_meshes(mrw_interceptor *self, mrw_engine_part *part)
{
    mrw_engine_draw *draw = &self->draw;
    uint32_t skin = (uint32_t)part->entity->current.skin;
    uint32_t leaking = leaking_overrides(self), previous = 0;
    uint32_t previous_texture = UINT32_MAX;
    for (uint32_t i = 0; i < part->submodel->mesh_count; i++) {
        uint32_t texture = (uint32_t)mrw_model_find_texture(self->renderer, draw->model->id, skin,
                                                            part->submodel->skin_references[i]);
        if (!flags_are_as_loaded(draw->model, part->texture_header, texture))
            return mrw_refuse_part(part, MRW_REFUSAL_MODEL, "the game changed a texture's flags");
        uint32_t flags = draw->model->textures[texture].flags, override = override_of(flags);
        if (draw->model->textures[texture].is_one_row && self->desc.host == MRW_SHADING_XASH3D &&
            !part->is_shell)
            return mrw_refuse_part(part, MRW_REFUSAL_MODEL,
                                   "the engine made a skin of one row a 1D texture");
        if (is_unlit_in_sven_coop(self, flags))
            return mrw_refuse_part(part, MRW_REFUSAL_MODEL, "it has an unlit texture");
        if (i > 0 && override != previous && (previous & leaking))
            return mrw_refuse_part(part, MRW_REFUSAL_MESH_ORDER,
                                   "the engine lets one mesh's blending reach the next");
        if (i > 0 && override != previous && self->settings.sorts_meshes)
            return mrw_refuse_part(part, MRW_REFUSAL_MESH_ORDER, "r_studio_sort_textures is on");
        part->has_additive_mesh |= (flags & MRW_TEXTURE_ADDITIVE) != 0;
        if (!part->is_shell && texture != previous_texture)
            mrw_resolve_skin(self, part->entity, part->texture_header, texture);
        previous = override;
        previous_texture = texture;
    }

    /* The client has bound a shell's sprite, and no skin replaces it. */
    if (part->is_shell && !draw->shell_skin.texture)
        draw->shell_skin.texture = mrw_read_bound_texture(&self->context);
    return true;
}
