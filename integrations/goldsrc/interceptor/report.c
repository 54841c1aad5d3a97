/* The record of who drew each body part: the counts, and what an observer is told. */
#include "interceptor/part.h"

#include <marrow/bindings.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool same_name(const char *a, const char *b)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return *a == *b;
}

static bool is_bound_by_server(const mrw_renderer *renderer, const mrw_material_query *query)
{
    const char *name = mrw_model_get_texture(renderer, query->model, query->texture)->name;
    const mrw_binding *binding;
    for (uint32_t i = 0; (binding = mrw_get_binding(renderer, query->entity, i)) != NULL; i++) {
        if (same_name(binding->texture, name))
            return !binding->from_console;
    }
    return false;
}

/* The draw has read every file that this needs. */
static void count_materials(const mrw_interceptor *self, const engine_entity *entity,
                            const mrw_submodel_info *submodel, mrw_part_report *report)
{
    mrw_material_query query = {.model = self->draw.model->id, .entity = mrw_index_of(entity)};
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        query.texture = (uint32_t)mrw_model_find_texture(self->renderer, query.model,
                                                         (uint32_t)entity->current.skin,
                                                         submodel->skin_references[i]);
        mrw_material_origin origin = MRW_MATERIAL_FROM_FLAGS;
        mrw_query_material(self->renderer, &query, &origin, NULL, NULL);
        report->material_meshes += origin != MRW_MATERIAL_FROM_FLAGS;
        report->server_meshes +=
            origin == MRW_MATERIAL_FROM_BINDING && is_bound_by_server(self->renderer, &query);
    }
}

static void tell_observer(const mrw_interceptor *self, const mrw_engine_part *part,
                          const char *name)
{
    static const engine_entity nobody = {.index = MRW_NOT_SET};
    const mrw_engine_draw *draw = &self->draw;
    const engine_entity *entity = part->entity ? part->entity : &nobody;
    const engine_entity_state *state = &entity->current;
    int opacity = draw->opacity != MRW_NOT_SET ? draw->opacity : state->render_amount;
    mrw_part_report report = {
        .model = name,
        .submodel = part->submodel ? part->submodel->name : "",
        .refusal = part->cause,
        .header = (uintptr_t)draw->header,
        .entity = entity->index,
        .view_model = entity == self->engine->view_entity(),
        .forced_flags = part->forced_flags,
        .render_effect = (uint32_t)state->render_effect,
        .own_mode = (mrw_render_mode)state->render_mode,
        .effective_mode =
            (mrw_render_mode)(draw->renderer_mode != MRW_NOT_SET ? draw->renderer_mode
                                                                 : state->render_mode),
        .opacity = state->render_mode == MRW_RENDER_NORMAL ? 1 : (float)opacity / 255,
        .shell = part->is_shell,
        .shell_amount = (uint8_t)state->render_amount,
        .shell_color = state->render_color,
        .mesh_count = part->submodel ? part->submodel->mesh_count : 0,
        .light = draw->light.light,
        .entity_light_count = draw->light.live.count,
    };
    if (draw->model && part->submodel && !part->cause && !part->is_shell)
        count_materials(self, entity, part->submodel, &report);
    self->observe(self->observer, &report);
}

void mrw_report_part(mrw_interceptor *self, const mrw_engine_part *part)
{
    mrw_interceptor_stats *stats = &self->stats;
    const char *name = self->draw.model ? self->draw.model->name : "an unknown model";
    if (self->observe)
        tell_observer(self, part, name);
    if (!part->cause) {
        stats->parts_drawn++;
        return;
    }

    stats->parts_refused++;
    stats->refusals[part->refusal]++;
    /* These two would only hide the cause that is worth knowing. */
    if (part->refusal == MRW_REFUSAL_SWITCHED_OFF || part->refusal == MRW_REFUSAL_EARLIER_PART)
        return;
    bool named = strncmp(part->cause, name, strlen(name)) == 0;
    snprintf(stats->last_refusal, sizeof stats->last_refusal, "%s%s%.950s", named ? "" : name,
             named ? "" : ": ", part->cause);
}
