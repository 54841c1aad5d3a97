/* Creating an interceptor, its switches, and what it tells about itself. */
#include "interceptor/interceptor.h"

#include "interceptor/support.h"

#include <marrow/material.h>
#include <marrow/renderer.h>

mrw_interceptor *mrw_interceptor_create_sized(const mrw_interceptor_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    mrw_interceptor_desc given = {0};
    if (desc)
        memcpy(&given, desc, desc_size < sizeof given ? desc_size : sizeof given);
    if (!given.get_proc_address) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "set get_proc_address in the mrw_interceptor_desc");
        return NULL;
    }
    /* To all else in here, Sven Co-op's engine is a GoldSrc. */
    given.sven_coop |= given.host == MRW_SHADING_SVENGINE;
    if (given.sven_coop)
        given.host = MRW_SHADING_GOLDSRC;
    mrw_renderer *renderer = mrw_renderer_create(
        &(mrw_renderer_desc){.shading = given.sven_coop ? MRW_SHADING_SVENGINE : given.host,
                             .mipmaps = MRW_MIPMAPS_BY_FLAG,
                             .directory = given.directory,
                             .files = given.files,
                             .allocator = given.allocator,
                             .log = given.log},
        error);
    mrw_interceptor *self =
        renderer ? allocate_zeroed(&given.allocator, sizeof *self, error) : NULL;
    if (self && mrw_claim_tables(self)) {
        self->desc = given;
        self->renderer = renderer;
        mrw_set_connected(renderer, true);
        self->run = self->effects_view = self->skins.revision = 1;
        self->pass_kind = MRW_PASS_IMMEDIATE;
        mrw_abandon_engine_draw(self);
        return self;
    }
    if (self) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "this module has an interceptor; destroy it first");
        deallocate(&given.allocator, self);
    }
    mrw_renderer_destroy(renderer);
    return NULL;
}

void mrw_interceptor_destroy(mrw_interceptor *interceptor)
{
    if (!interceptor)
        return;
    mrw_release_tables();
    mrw_forget_engine_models(interceptor);
    mrw_renderer_destroy(interceptor->renderer);
    mrw_forget_context(&interceptor->context);
    deallocate(&interceptor->desc.allocator, interceptor);
}

void mrw_interceptor_set_entity_lights(mrw_interceptor *interceptor, const void *slots,
                                       uint32_t slot_count)
{
    interceptor->light_slots = slots;
    interceptor->light_slot_count = !slots                             ? 0
                                    : slot_count < MRW_MAX_LIGHT_SLOTS ? slot_count
                                                                       : MRW_MAX_LIGHT_SLOTS;
}

void mrw_interceptor_set_render_api(mrw_interceptor *interceptor, const void *table)
{
    interceptor->render_api = table ? *(const engine_render_api *)table : (engine_render_api){0};
}

void mrw_interceptor_set_switch(mrw_interceptor *interceptor, mrw_switch which, bool on)
{
    if ((unsigned)which > MRW_SWITCH_CULLING || interceptor->switched_off[which] != on)
        return;
    mrw_close_engine_pass(interceptor);
    interceptor->switched_off[which] = !on;
    if (which == MRW_SWITCH_MATERIALS)
        mrw_set_materials_enabled(interceptor->renderer, on);
    if (which == MRW_SWITCH_SAMPLER_ARRAYS)
        mrw_set_sampler_arrays(interceptor->renderer, on);
    if (which == MRW_SWITCH_ANISOTROPY)
        mrw_forget_host_skins(interceptor->renderer);
    /* The engine's state was not followed for a model that is under way. */
    if (interceptor->draw.renderer_mode != MRW_NOT_SET)
        interceptor->draw.refused = true;
}

const mrw_interceptor_stats *mrw_interceptor_get_stats(const mrw_interceptor *interceptor)
{
    return &interceptor->stats;
}

mrw_renderer *mrw_interceptor_get_renderer(mrw_interceptor *interceptor)
{
    return interceptor->renderer;
}

mrw_backend *mrw_interceptor_get_backend(mrw_interceptor *interceptor)
{
    return interceptor->context.backend;
}

void mrw_interceptor_observe(mrw_interceptor *interceptor,
                             void (*observe)(void *user, const mrw_part_report *part), void *user)
{
    interceptor->observe = observe;
    interceptor->observer = user;
}
