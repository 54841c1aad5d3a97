/* The glow shell: where it lies and what it shows. */
#include "quads.h"

#include <math.h>

static const mrw_rgb glow = {40, 120, 200};

/* The surface gets no light, so that only the shell shows. */
static mrw_draw_desc with_shell(mrw_draw_desc draw, uint8_t amount)
{
    draw.light = (mrw_light){.color = {1, 1, 1}};
    draw.glow_shell = true;
    draw.render_amount = amount;
    draw.render_color = glow;
    return draw;
}

/* Whether the shell of a flat quad rises through a ceiling at this height. */
static bool rises_above(uint8_t amount, float height)
{
    mrw_draw_desc ceiling = QUAD(.z = height);
    ceiling.light = (mrw_light){.color = {1, 1, 1}};
    SHOW(ceiling, with_shell(QUAD(.normal = FACING), amount));
    return canvas_pixel(0, 0)[2] == glow.b;
}

TEST(goldsrc_moves_a_vertex_a_twentieth_of_the_amount_along_its_normal)
{
    SHOW(with_shell(QUAD(.normal = {1, 0, 0}), 200));
    assert_empty(1, 0);
    assert_color(2, 0, color_of(glow));
    assert_color(17, 0, color_of(glow));
    assert_empty(18, 0);
    assert_false(rises_above(0, 0.002f));
}

TEST(the_shell_is_moved_in_the_space_of_its_bone)
{
    mrw_draw_desc draw = with_shell(QUAD(.normal = {1, 0, 0}), 200);
    draw.bones = &(mrw_transform){{{0, -2, 0, 0}, {2, 0, 0, 0}, {0, 0, 2, 0}}};
    SHOW(draw);
    assert_empty(0, 3);
    assert_color(0, 4, color_of(glow));
    assert_color(0, 35, color_of(glow));
    assert_empty(0, 36);
}

TEST(xash3d_moves_it_by_a_128th_of_the_amount_and_never_by_nothing)
{
    canvas_use_shading(MRW_SHADING_XASH3D);
    assert_true(rises_above(192, 1.49f));
    assert_false(rises_above(192, 1.51f));
    assert_true(rises_above(0, 0.006f));
    assert_false(rises_above(0, 0.01f));
}

TEST(goldsrc_moves_a_shared_vertex_along_the_first_normal_that_it_is_paired_with)
{
    const quad quads[] = {{.x = -8, .normal = {0, 1, 0}}, {.x = 8, .normal = {0, -1, 0}}};
    SHOW(with_shell(load_quads(quads, COUNT_OF(quads)), 200));
    assert_color(-1, 15, color_of(glow));
    assert_color(0, 15, color_of(glow));
    assert_empty(0, -15);
    assert_color(15, -15, color_of(glow));
}

TEST(xash3d_ignores_stored_normals_and_keeps_a_ridge_closed)
{
    sample_corner roof[12];
    const sample_texture skin = {.width = 1, .height = 1};
    quad_corners(&(quad){.x = -8, .normal = {0, 1, 0}}, &skin, roof);
    quad_corners(&(quad){.x = 8, .normal = {0, 1, 0}}, &skin, roof + 6);
    for (size_t i = 0; i < COUNT_OF(roof); i++)
        roof[i].position.z = -fabsf(roof[i].position.x);
    sample_submodel submodel = {.meshes = &(sample_mesh){roof, 4, 0}, .mesh_count = 1};
    sample_body_part part = {.submodels = &submodel, .submodel_count = 1};

    canvas_use_shading(MRW_SHADING_XASH3D);
    SHOW(with_shell(load_model((sample_model){.body_parts = &part, .body_part_count = 1}), 255));
    /* Each eave moves two units at 45 degrees. */
    for (int x = -17; x < 17; x++)
        assert_color(x, 0, color_of(glow));
    assert_int_equal(canvas_count_covered(), 34 * 16);
}

TEST(the_shell_adds_its_color_unlit_and_writes_no_depth)
{
    const mrw_entity_light light = {{0, 0, 100}, 200, {255, 255, 255}};
    mrw_draw_desc draw = with_shell(QUAD(.normal = {0.8f, 0, 0.6f}, .color = {100, 1, 1}), 200);
    draw.entity_lights = &light;
    draw.entity_light_count = 1;
    canvas.background = SLATE;
    SHOW(draw);
    assert_color(4, 0, added((color){100, 1, 1}, color_of(glow)));
    assert_depth(4, 0, 0.5f);
    assert_color(12, 0, added(color_of(SLATE), color_of(glow)));
    assert_depth(12, 0, 1);
}

TEST(only_xash3d_draws_a_black_shell_as_white)
{
    for (mrw_shading shading = MRW_SHADING_GOLDSRC; shading <= MRW_SHADING_XASH3D; shading++) {
        canvas_use_shading(shading);
        mrw_draw_desc draw = with_shell(QUAD(.normal = FACING), 16);
        draw.render_color = (mrw_rgb){0, 0, 0};
        SHOW(draw);
        assert_color(0, 0, gray(shading == MRW_SHADING_XASH3D ? 255 : 0));
    }
}

/* Red grows with S and green with T. */
static const uint8_t *ramp_image(void)
{
    static uint8_t rgba[64][64][4];
    for (int t = 0; t < 64; t++) {
        for (int s = 0; s < 64; s++) {
            rgba[t][s][0] = (uint8_t)(s * 4);
            rgba[t][s][1] = (uint8_t)(t * 4);
            rgba[t][s][2] = rgba[t][s][3] = 255;
        }
    }
    return &rgba[0][0][0];
}

static const mrw_vec3 slanted = {0.48f, -0.6f, 0.64f};

static mrw_draw_desc white_shell(uint32_t skin_width, uint32_t skin_height)
{
    sample_texture skin = {.width = skin_width, .height = skin_height};
    mrw_draw_desc draw = with_shell(QUAD(.normal = slanted, .texture = &skin), 1);
    draw.render_color = WHITE;
    return draw;
}

static color ramp_at(float phase, double skin_width, double skin_height)
{
    mrw_vec3 eye = {4000 * cosf(phase), 4000 * sinf(phase), 4000 * cosf(0.33f * phase)};
    texel_position texel = chrome_texel(slanted, (mrw_vec3){0, 0, 0}, eye, (mrw_vec3){1, 0, 0});
    return (color){4 * (texel.s * 64 / skin_width - 0.5), 4 * (texel.t * 64 / skin_height - 0.5),
                   255};
}

TEST(the_shell_image_is_chrome_seen_from_a_circling_point)
{
    assert_ok(mrw_set_shell_image(canvas.renderer, ramp_image(), 64, 64, &test_error));
    mrw_draw_desc draw = white_shell(64, 64);
    for (int step = 0; step < 4; step++) {
        canvas.pass.time = (float)step * 0.7f;
        SHOW(draw);
        assert_color(0, 0, ramp_at(canvas.pass.time * 2.2f, 64, 64));
    }
    canvas.pass.shell_frequency = 0.5f;
    SHOW(draw);
    assert_color(0, 0, ramp_at(canvas.pass.time * 0.5f, 64, 64));

    assert_ok(mrw_set_shell_image(canvas.renderer, NULL, 0, 0, &test_error));
    SHOW(draw);
    assert_color(0, 0, gray(255));
}

TEST(shell_texels_are_divided_by_the_size_of_the_mesh_s_own_skin)
{
    assert_ok(mrw_set_shell_image(canvas.renderer, ramp_image(), 64, 64, &test_error));
    SHOW(white_shell(128, 100));
    assert_color(0, 0, ramp_at(0, 128, 100));
}

TEST(a_host_s_shell_skin_replaces_the_image)
{
    mrw_draw_desc draw = white_shell(128, 100);
    draw.host_shell_skin =
        &(mrw_host_skin){.texture = host_texture(ramp_image(), 64, 64, GL_LINEAR)};
    SHOW(draw);
    assert_color(0, 0, ramp_at(0, 128, 100));
}

TEST(a_masked_mesh_keeps_its_alpha_test_in_the_shell)
{
    const uint8_t faint[] = {255, 255, 255, 100};
    const quad quads[] = {{.x = -16, .normal = FACING},
                          {.x = 16, .normal = FACING, .flags = MRW_TEXTURE_MASKED}};
    assert_ok(mrw_set_shell_image(canvas.renderer, faint, 1, 1, &test_error));
    SHOW(with_shell(load_quads(quads, COUNT_OF(quads)), 16));
    assert_color(-16, 0, color_of(glow));
    assert_color(16, 0, gray(0));
}

TEST(a_draw_after_a_shell_inherits_nothing)
{
    const mrw_transform aside = moved_to(0, 200, 0);
    mrw_draw_desc plain = QUAD(.normal = slanted, .texture = half_hole(RED));
    plain.light = (mrw_light){.ambient = 60, .shade = 120};
    plain.render_amount = 200;
    plain.render_color = glow;
    canvas.background = SLATE;
    SHOW(plain);
    picture alone = canvas.picture;

    mrw_draw_desc shelled = with_shell(plain, 200);
    shelled.bones = &aside;
    SHOW(shelled, plain);
    assert_picture(&alone, 0);
    assert_depth(-4, 0, 0.5f);
    SHOW(plain, plain, plain);
    assert_picture(&alone, 0);
}

/* A slope whose right edge has a bone of its own, which levels it and then tips it the other way.
 */
TEST(xash3d_takes_the_normals_of_the_posed_triangles)
{
    sample_corner corners[6];
    quad_corners(&(quad){0}, &(sample_texture){.width = 1, .height = 1}, corners);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i].bone = corners[i].normal_bone = corners[i].position.x > 0;
        corners[i].position.z = corners[i].bone ? 16 : 0;
    }
    const sample_bone bones[] = {{.name = "left", .parent = -1}, {.name = "right", .parent = -1}};
    sample_submodel submodel = {.meshes = &(sample_mesh){corners, 2, 0}, .mesh_count = 1};
    sample_body_part part = {.submodels = &submodel, .submodel_count = 1};
    canvas_use_shading(MRW_SHADING_XASH3D);
    mrw_draw_desc draw =
        with_shell(load_model((sample_model){
                       .bones = bones, .bone_count = 2, .body_parts = &part, .body_part_count = 1}),
                   255);

    draw.bones = (const mrw_transform[]){moved_to(0, 0, 0), moved_to(0, 0, 0)};
    SHOW(draw);
    assert_color(-9, 0, color_of(glow));
    draw.bones = (const mrw_transform[]){moved_to(0, 0, 0), moved_to(0, 0, -16)};
    SHOW(draw);
    assert_empty(-9, 0);
    assert_color(7, 0, color_of(glow));
    draw.bones = (const mrw_transform[]){moved_to(0, 0, 0), moved_to(0, 0, -32)};
    SHOW(draw);
    assert_color(8, 0, color_of(glow));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(goldsrc_moves_a_vertex_a_twentieth_of_the_amount_along_its_normal),
        CANVAS_TEST(the_shell_is_moved_in_the_space_of_its_bone),
        CANVAS_TEST(xash3d_moves_it_by_a_128th_of_the_amount_and_never_by_nothing),
        CANVAS_TEST(goldsrc_moves_a_shared_vertex_along_the_first_normal_that_it_is_paired_with),
        CANVAS_TEST(xash3d_ignores_stored_normals_and_keeps_a_ridge_closed),
        CANVAS_TEST(the_shell_adds_its_color_unlit_and_writes_no_depth),
        CANVAS_TEST(only_xash3d_draws_a_black_shell_as_white),
        CANVAS_TEST(the_shell_image_is_chrome_seen_from_a_circling_point),
        CANVAS_TEST(shell_texels_are_divided_by_the_size_of_the_mesh_s_own_skin),
        CANVAS_TEST(a_host_s_shell_skin_replaces_the_image),
        CANVAS_TEST(a_masked_mesh_keeps_its_alpha_test_in_the_shell),
        CANVAS_TEST(a_draw_after_a_shell_inherits_nothing),
        CANVAS_TEST(xash3d_takes_the_normals_of_the_posed_triangles),
    };
    return CANVAS_RUN(tests, argc, argv);
}
