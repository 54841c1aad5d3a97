/* Culling, mirrors, and the part of the framebuffer that a pass draws to. */
#include "quads.h"

static const mrw_transform mirror = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/* The outside is green, at the right. The inside is red, at the upper right. */
static mrw_draw_desc load_two_sides(void)
{
    const quad quads[] = {{.x = 24, .color = GREEN},
                          {.x = 24, .y = 24, .color = RED, .faces_away = true}};
    return load_quads(quads, COUNT_OF(quads));
}

static void require_only_the_outside_at(int x)
{
    assert_color(x, 0, fully_lit(GREEN));
    assert_int_equal(canvas_count_covered(), 16 * 16);
}

TEST(clockwise_faces_show_and_the_others_are_culled)
{
    SHOW(load_two_sides());
    require_only_the_outside_at(24);
}

TEST(a_mirrored_model_shows_its_outside)
{
    mrw_draw_desc draw = load_two_sides();
    draw.bones = &mirror;
    SHOW(draw);
    require_only_the_outside_at(-24);
}

TEST(mirrored_and_plain_draws_of_one_model_can_alternate)
{
    mrw_draw_desc plain = load_bodies((quad[]){{.x = 24, .color = GREEN}}, 1), mirrored = plain;
    mirrored.bones = &mirror;
    SHOW(plain, mirrored, plain);
    assert_color(24, 0, fully_lit(GREEN));
    assert_color(-24, 0, fully_lit(GREEN));
}

TEST(a_mirrored_view_or_projection_shows_the_outside)
{
    mrw_draw_desc draw = load_two_sides();
    canvas.pass.camera.view[0] *= -1;
    SHOW(draw);
    require_only_the_outside_at(-24);

    canvas.pass.camera.projection[0] *= -1;
    SHOW(draw);
    require_only_the_outside_at(24);

    canvas.pass.camera.view[0] *= -1;
    SHOW(draw);
    require_only_the_outside_at(-24);

    draw.bones = &mirror;
    SHOW(draw);
    require_only_the_outside_at(24);
}

TEST(with_culling_off_both_sides_show_for_that_draw_alone)
{
    mrw_draw_desc culled = load_two_sides(), open = culled;
    open.bones = &mirror;
    open.culling = MRW_CULL_NONE;
    SHOW(open, culled);
    assert_color(-24, 0, fully_lit(GREEN));
    assert_color(-24, 24, fully_lit(RED));
    assert_color(24, 0, fully_lit(GREEN));
    assert_empty(24, 24);
}

TEST(a_depth_range_squeezes_depth)
{
    mrw_draw_desc draw = QUAD(.color = RED);
    canvas.pass.depth_range[1] = 0.3f;
    SHOW(draw);
    assert_depth(0, 0, 0.15f);

    canvas.pass.depth_range[0] = 0.6f;
    canvas.pass.depth_range[1] = 1;
    SHOW(draw);
    assert_depth(0, 0, 0.8f);
}

TEST(a_view_model_stays_in_front_of_a_nearer_wall)
{
    canvas_clear();
    canvas_pass(canvas_draw_list, DRAWS(QUAD(.z = 30, .color = RED)));
    canvas.pass.kind = MRW_PASS_IMMEDIATE;
    canvas.pass.depth_range[1] = 0.3f;
    canvas_pass(canvas_draw_list, DRAWS(QUAD(.z = -30, .color = GREEN)));
    canvas_read();
    assert_color(0, 0, fully_lit(GREEN));
}

TEST(a_viewport_holds_for_its_pass_alone)
{
    mrw_draw_desc draw = QUAD(.size = CANVAS_SIDE * 2, .color = RED);
    canvas.pass.viewport = (mrw_rectangle){CANVAS_SIDE / 2 + 10, CANVAS_SIDE / 2 + 5, 30, 20};
    SHOW(draw);
    assert_color(10, 5, fully_lit(RED));
    assert_color(39, 24, fully_lit(RED));
    assert_int_equal(canvas_count_covered(), 30 * 20);

    canvas.pass.viewport = (mrw_rectangle){0};
    SHOW(draw);
    assert_int_equal(canvas_count_covered(), CANVAS_SIDE * CANVAS_SIDE);
}

/* Leaves the scissor on the right half, and the stencil test passing in the upper half. */
static void draw_clipped(const void *draw)
{
    const mrw_gl_api *gl = &canvas.gl;
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, CANVAS_SIDE / 2, CANVAS_SIDE, CANVAS_SIDE);
    gl->ClearBufferiv(GL_STENCIL, 0, &(GLint){1});
    gl->Scissor(CANVAS_SIDE / 2, 0, CANVAS_SIDE, CANVAS_SIDE);
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilFunc(GL_EQUAL, 1, 0xff);
    canvas_draw(draw);
    mrw_barrier(canvas.renderer);
    gl->Disable(GL_STENCIL_TEST);
}

TEST(the_host_s_scissor_and_stencil_clip_only_on_request)
{
    mrw_draw_desc draw = QUAD(.color = RED);
    canvas_play(draw_clipped, &draw);
    assert_int_equal(canvas_count_covered(), 16 * 16);

    canvas.pass.keep_host_clipping = true;
    canvas_play(draw_clipped, &draw);
    assert_color(0, 0, fully_lit(RED));
    assert_int_equal(canvas_count_covered(), 8 * 8);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(clockwise_faces_show_and_the_others_are_culled),
        CANVAS_TEST(a_mirrored_model_shows_its_outside),
        CANVAS_TEST(mirrored_and_plain_draws_of_one_model_can_alternate),
        CANVAS_TEST(a_mirrored_view_or_projection_shows_the_outside),
        CANVAS_TEST(with_culling_off_both_sides_show_for_that_draw_alone),
        CANVAS_TEST(a_depth_range_squeezes_depth),
        CANVAS_TEST(a_view_model_stays_in_front_of_a_nearer_wall),
        CANVAS_TEST(a_viewport_holds_for_its_pass_alone),
        CANVAS_TEST(the_host_s_scissor_and_stencil_clip_only_on_request),
    };
    return CANVAS_RUN(tests, argc, argv);
}
