/* The functions that the client calls in place of the engine's. They are given no context, hence
 * the one global, and the client keeps them for good, so they must work with no interceptor. */
#include "interceptor/interceptor.h"

static struct {
    mrw_interceptor *owner;
    engine_studio_api studio;
    engine_sven_coop_studio_api patched_studio;
    engine_triangle_api triangles, patched_triangles;
} tables;

bool mrw_claim_tables(mrw_interceptor *interceptor)
{
    if (tables.owner)
        return false;
    tables.owner = interceptor;
    interceptor->engine = &tables.studio;
    interceptor->triangles = &tables.triangles;
    return true;
}

void mrw_release_tables(void)
{
    tables.owner = NULL;
}

static void barrier(void)
{
    if (tables.owner)
        mrw_end_engine_run(tables.owner);
}

/* A blob binds its sprite and sets the triangle API's mode, so it must come before the client's. */
static void barrier_for_blobs(void)
{
    if (tables.owner && tables.owner->shadows.blob_count > 0)
        barrier();
}

static mrw_mdl_header *model_data(engine_model *model)
{
    mrw_mdl_header *header = tables.studio.model_data(model);
    if (tables.owner)
        mrw_note_engine_model(tables.owner, model, header);
    return header;
}

static void set_header(mrw_mdl_header *header)
{
    if (tables.owner)
        mrw_on_header(tables.owner, header);
    tables.studio.set_header(header);
}

static void set_render_model(engine_model *model)
{
    if (tables.owner)
        tables.owner->draw.render_model = model;
    tables.studio.set_render_model(model);
}

static void find_light(engine_entity *entity, engine_lighting *lighting)
{
    tables.studio.find_light(entity, lighting);
    if (tables.owner)
        mrw_follow_light_spot(tables.owner, entity);
}

static void choose_entity_lights(engine_lighting *lighting)
{
    tables.studio.choose_entity_lights(lighting);
    if (tables.owner)
        mrw_after_entity_lights(tables.owner);
}

static void set_up_lighting(engine_lighting *lighting)
{
    if (tables.owner)
        mrw_on_lighting(tables.owner, lighting);
    tables.studio.set_up_lighting(lighting);
}

static void set_team_colors(int top, int bottom)
{
    if (tables.owner)
        mrw_on_team_colors(tables.owner, top, bottom);
    tables.studio.set_team_colors(top, bottom);
}

static void set_up_skin(void *texture_header, int texture)
{
    barrier_for_blobs();
    if (tables.owner)
        mrw_on_foreign_skin(tables.owner);
    tables.studio.set_up_skin(texture_header, texture);
}

static void run_events(void)
{
    if (tables.owner)
        mrw_move_view_model_attachments(tables.owner);
    tables.studio.run_events();
}

static void set_up_renderer(int render_mode)
{
    if (tables.owner)
        mrw_on_renderer_set_up(tables.owner, render_mode);
    tables.studio.set_up_renderer(render_mode);
}

static void set_up_model(int body_part, void **part, void **submodel)
{
    if (tables.owner)
        mrw_on_body_part(tables.owner, body_part);
    tables.studio.set_up_model(body_part, part, submodel);
}

static void set_render_mode(int render_mode)
{
    if (tables.owner)
        tables.owner->draw.part_mode = render_mode;
    tables.studio.set_render_mode(render_mode);
}

static void set_render_amount(int amount)
{
    if (tables.owner)
        tables.owner->draw.opacity = MRW_NOT_SET;
    tables.studio.set_render_amount(amount);
}

static void draw_points(void)
{
    if (!tables.owner || !mrw_take_body_part(tables.owner))
        tables.studio.draw_points();
}

/* After Marrow's shadow the engine is to draw none, but to leave GL's state as if it had. */
static void draw_shadow(void)
{
    if (!tables.owner || !mrw_take_shadow(tables.owner)) {
        tables.studio.draw_shadow();
        return;
    }
    engine_entity_state *state = &tables.studio.current_entity()->current;
    state->flags |= ENGINE_ENTITY_HAS_NO_SHADOW;
    tables.studio.draw_shadow();
    state->flags &= ~ENGINE_ENTITY_HAS_NO_SHADOW;
}

static void restore_renderer(void)
{
    if (tables.owner)
        mrw_on_renderer_restored(tables.owner);
    tables.studio.restore_renderer();
}

static void draw_hulls(void)
{
    barrier();
    tables.studio.draw_hulls();
}

static void draw_box(void)
{
    barrier();
    tables.studio.draw_box();
}

static void draw_bones(void)
{
    barrier();
    tables.studio.draw_bones();
}

static void draw_sprite_shadow(int sprite, float *a, float *b, float *c, float *d)
{
    if (tables.owner && mrw_queue_blob_shadow(tables.owner, sprite, (float *[]){a, b, c, d}))
        return;
    barrier();
    tables.studio.draw_sprite_shadow(sprite, a, b, c, d);
}

void *mrw_interceptor_patch_studio_api(mrw_interceptor *interceptor, const void *table)
{
    const engine_studio_api *given = table;
    if (!given)
        return NULL;
    engine_studio_api *patched = &tables.patched_studio.common;
    /* An engine that kept the patched table may offer it again. */
    if (given->draw_points == draw_points)
        return patched;
    mrw_interceptor_change_map(interceptor);
    *patched = tables.studio = *given;
    if (interceptor->desc.sven_coop)
        memcpy(&tables.patched_studio, table, sizeof tables.patched_studio);
    patched->model_data = model_data;
    patched->set_header = set_header;
    patched->set_render_model = set_render_model;
    patched->choose_entity_lights = choose_entity_lights;
    patched->set_up_lighting = set_up_lighting;
    patched->set_team_colors = set_team_colors;
    patched->set_up_skin = set_up_skin;
    patched->run_events = run_events;
    patched->set_up_renderer = set_up_renderer;
    patched->set_up_model = set_up_model;
    patched->set_render_mode = set_render_mode;
    patched->set_render_amount = set_render_amount;
    patched->draw_points = draw_points;
    patched->restore_renderer = restore_renderer;
    patched->draw_hulls = draw_hulls;
    patched->draw_box = draw_box;
    patched->draw_bones = draw_bones;
    patched->draw_sprite_shadow = draw_sprite_shadow;
    if (interceptor->desc.host == MRW_SHADING_XASH3D) {
        patched->find_light = find_light;
        patched->draw_shadow = draw_shadow;
    }
    return patched;
}

static void set_triangle_mode(int render_mode)
{
    barrier_for_blobs();
    if (tables.owner) {
        tables.owner->view_is_known = false;
        tables.owner->draw.blending_was_changed = true;
    }
    tables.triangles.set_render_mode(render_mode);
}

static int bind_sprite(engine_model *sprite, int frame)
{
    barrier_for_blobs();
    return tables.triangles.bind_sprite(sprite, frame);
}

/* Clients mix GL calls of their own with these. */
static void begin_triangles(int primitive)
{
    if (tables.owner)
        mrw_interceptor_barrier(tables.owner);
    tables.triangles.begin(primitive);
}

/* Packets hold their own culling, so this ends no run. */
static void cull_face(int style)
{
    if (tables.owner)
        tables.owner->view.culls = style != ENGINE_CULL_NONE;
    tables.triangles.cull_face(style);
}

static void set_fog(float *color, float start, float end, int on)
{
    barrier();
    tables.triangles.fog(color, start, end, on);
}

void *mrw_interceptor_patch_triangle_api(mrw_interceptor *interceptor, const void *table)
{
    const engine_triangle_api *given = table;
    if (!given)
        return NULL;
    engine_triangle_api *patched = &tables.patched_triangles;
    if (given->begin == begin_triangles)
        return patched;
    mrw_interceptor_barrier(interceptor);
    *patched = tables.triangles = *given;
    patched->set_render_mode = set_triangle_mode;
    patched->bind_sprite = bind_sprite;
    patched->begin = begin_triangles;
    patched->cull_face = cull_face;
    patched->fog = set_fog;
    return patched;
}
