#include "random_host.h"

#include "pixel/quads.h"

#include <stdio.h>

static uint32_t below(random_host *self, size_t limit)
{
    return test_random_below(&self->seed, limit);
}

static float between(random_host *self, int low, int high)
{
    return (float)(low + (int)below(self, (size_t)(high - low) + 1));
}

static void begin_pass(random_host *self)
{
    mrw_pass_desc pass = {.camera = canvas_camera((mrw_vec3){0, 0, CANVAS_EYE_HEIGHT})};
    pass.kind = below(self, 8) ? MRW_PASS_OPAQUE : MRW_PASS_IMMEDIATE;
    pass.time = between(self, 0, 9);
    if (below(self, 4) == 0)
        pass.fog = (mrw_fog){MRW_FOG_LINEAR, {0, 0.5f, 1}, .start = 0, .end = 400};
    if (below(self, 3) == 0) {
        pass.depth_function = (mrw_depth_function)below(self, MRW_DEPTH_ALWAYS + 1);
        pass.masked = below(self, 2 * MRW_MASK_DEPTH);
        pass.clip_plane.normal.x = (float)below(self, 2);
        pass.polygon_offset.factor = (float)below(self, 2);
        pass.wireframe = below(self, 2);
    }
    assert_ok(mrw_begin_pass(self->renderer, &pass, &test_error));
}

static void begin_view(random_host *self)
{
    self->view = mrw_begin_view(self->renderer, NULL, &test_error);
    assert_ok(self->view.serial);
    begin_pass(self);
}

/* Every model has a name of its own, so that whatever is kept by name would pile up. */
static mrw_model_id model_in(random_host *self, uint32_t slot)
{
    if (!mrw_model_get_info(self->renderer, self->models[slot].id)) {
        snprintf(self->models[slot].path, sizeof self->models[slot].path, "%u.mdl",
                 ++self->models_loaded * GENERATED_KINDS + below(self, GENERATED_KINDS));
        self->models[slot].id =
            mrw_model_load(self->renderer, self->models[slot].path, &test_error);
        assert_ok(!mrw_model_is_null(self->models[slot].id));
    }
    return self->models[slot].id;
}

static void change_material(random_host *self, mrw_material_id *material)
{
    static const char *const scalars[] = {"uOutlineWidth", "uOutlineMode", "uOccludedAmount",
                                          "uGlowStrength"};
    if (mrw_material_is_null(*material))
        *material = mrw_material_create(self->renderer, "studio", &test_error);
    char image[16];
    snprintf(image, sizeof image, "%u.tga", below(self, GENERATED_KINDS));
    const char *scalar = scalars[below(self, COUNT_OF(scalars))];
    assert_ok(
        mrw_material_set_image(self->renderer, *material, "uBaseTexture", image, &test_error) &&
        mrw_material_set_scalar(self->renderer, *material, scalar, between(self, 0, 1),
                                &test_error));
}

static void submit(random_host *self, const mrw_draw_desc *draw)
{
    if (below(self, 8)) {
        assert_ok(mrw_draw(self->renderer, draw, &test_error));
        return;
    }
    assert_ok(mrw_begin_parts(self->renderer, draw, &test_error));
    assert_ok(mrw_draw_part(self->renderer, 0, 1, MRW_LAYER_SURFACE, &test_error));
    if (below(self, 2))
        mrw_barrier(self->renderer);
    assert_ok(mrw_draw_part(self->renderer, 0, 0, (mrw_layer)below(self, 2), &test_error));
    mrw_end_parts(self->renderer);
}

/* Each choice is a statement, since the order within an initialiser is the compiler's. */
static void draw_some(random_host *self)
{
    static const mrw_entity_light flash = {{0, 0, 30}, 40, {255, 192, 64}};
    mrw_material_id materials[GENERATED_MAX_TEXTURES] = {0};
    mrw_transform bone;
    mrw_draw_desc draw = {.bones = &bone, .entity_lights = &flash, .materials = materials};
    draw.model = model_in(self, below(self, COUNT_OF(self->models)));
    draw.light = (mrw_light){.ambient = between(self, 60, 160), .shade = 90};
    draw.team_colors.top = (uint8_t)(below(self, 8) ? 0 : below(self, 256));
    draw.render_mode = below(self, 4) ? MRW_RENDER_NORMAL : (mrw_render_mode)below(self, 6);
    draw.render_amount = (uint8_t)below(self, 256);
    draw.render_color = BLUE;
    draw.glow_shell = below(self, 16) == 0;
    draw.entity_light_count = below(self, 16) == 0;
    draw.entity = below(self, 4);
    if (below(self, 4) == 0)
        materials[draw.entity % 2] = self->materials[below(self, COUNT_OF(self->materials))];

    /* Neighbours can be instanced. Few depths make many surfaces coplanar, where order shows. */
    for (uint32_t count = below(self, 4) ? 1 : 3; count > 0; count--) {
        bone = moved_to(0, 0, between(self, 0, 2) * 10);
        bone.rows[0][3] = between(self, -60, 60);
        bone.rows[1][3] = between(self, -60, 60);
        bone.rows[0][0] = below(self, 8) ? 1 : -2;
        draw.body = below(self, 2);
        submit(self, &draw);
    }
}

static void change_model(random_host *self)
{
    uint32_t slot = below(self, COUNT_OF(self->models));
    mrw_model_id model = model_in(self, slot);
    switch (below(self, 3)) {
    case 0:
        assert_ok(mrw_model_reload(self->renderer, model, &test_error));
        break;
    case 1:
        self->models[slot].id = test_load_files(
            self->renderer, generated_model(below(self, GENERATED_KINDS), self->models[slot].path));
        break;
    default:
        mrw_barrier(self->renderer);
        mrw_model_unload(self->renderer, model);
    }
}

/* Whatever may happen between two draws without costing one. */
static void interrupt(random_host *self)
{
    mrw_renderer *renderer = self->renderer;
    mrw_material_id *material = &self->materials[below(self, COUNT_OF(self->materials))];
    char image[16];
    switch (below(self, 12)) {
    case 0:
        mrw_barrier(renderer);
        break;
    case 1:
        (self->is_paused ? mrw_resume : mrw_pause)(renderer);
        self->is_paused = !self->is_paused;
        break;
    case 2:
        assert_ok(mrw_end_pass(renderer, &test_error));
        if (below(self, 2))
            assert_ok(mrw_composite_view(renderer, self->view, &test_error));
        begin_pass(self);
        break;
    case 3:
        mrw_material_destroy(renderer, *material);
        *material = (mrw_material_id){0};
        break;
    case 4:
        snprintf(image, sizeof image, "%u.tga", below(self, GENERATED_KINDS));
        mrw_reload_materials(renderer, below(self, 4) ? image : NULL);
        break;
    case 5:
        if (below(self, 4))
            mrw_secure_views(renderer);
        else
            assert_ok(
                mrw_set_gamma(renderer, (mrw_gamma){.gamma = between(self, 2, 3)}, &test_error));
        break;
    case 6:
    case 7:
    case 8:
        change_material(self, material);
        break;
    default:
        change_model(self);
    }
}

static void discard(random_host *self)
{
    self->phases++;
    switch (below(self, 5)) {
    case 0:
        mrw_model_unload(self->renderer, self->models[below(self, COUNT_OF(self->models))].id);
        return;
    case 1:
        mrw_cancel_view(self->renderer, self->view);
        break;
    case 2:
        mrw_change_map(self->renderer);
        break;
    case 3:
        mrw_disconnect(self->renderer);
        break;
    default:
        self->replace_context(self);
    }
    begin_view(self);
}

bool random_host_frame(random_host *self)
{
    uint32_t phases = self->phases;
    begin_view(self);
    for (uint32_t steps = below(self, self->most_steps); steps > 0; steps--) {
        if (below(self, self->calm) > 0)
            draw_some(self);
        else if (below(self, 8 * (size_t)self->calm) > 0 || !self->replace_context)
            interrupt(self);
        else
            discard(self);
    }
    if (self->is_paused)
        mrw_resume(self->renderer);
    self->is_paused = false;
    assert_ok(mrw_end_pass(self->renderer, &test_error));
    assert_ok(mrw_end_view(self->renderer, self->view, &test_error));
    return self->phases == phases;
}
