/* Captured order, proven by coplanar surfaces: the later one wins. */
#include "quads.h"

#include <string.h>

#define STEP_COUNT 16

static mrw_rgb step_color(int step)
{
    return (mrw_rgb){(uint8_t)(10 + step * 7), (uint8_t)(step * 37 % 120),
                     (uint8_t)(120 - step * 7)};
}

/* Each covers all of the one before but a strip at the left, so any swap shows. */
static quad step_quad(int step, uint32_t flags)
{
    return (quad){.x = (float)(step * 2), .size = 64, .color = step_color(step), .flags = flags};
}

static int strip_x(int step)
{
    return step * 2 - 32;
}

static void load_steps(mrw_draw_desc draws[STEP_COUNT])
{
    for (int i = 0; i < STEP_COUNT; i++) {
        /* Flags and culling that a renderer might be tempted to sort by. */
        const uint32_t flags[] = {0, MRW_TEXTURE_MASKED, MRW_TEXTURE_CHROME};
        quad square = step_quad(i, flags[i % 3]);
        draws[i] = load_quads(&square, 1);
        draws[i].culling = i % 4 == 3 ? MRW_CULL_NONE : MRW_CULL_HIDDEN;
    }
}

static void require_steps(void)
{
    for (int i = 0; i < STEP_COUNT; i++)
        assert_color(strip_x(i), 0, fully_lit(step_color(i)));
}

TEST(packets_are_drawn_in_order)
{
    mrw_draw_desc draws[STEP_COUNT];
    load_steps(draws);
    for (mrw_pass_kind kind = MRW_PASS_OPAQUE; kind <= MRW_PASS_IMMEDIATE; kind++) {
        canvas.pass.kind = kind;
        canvas_play(canvas_draw_list, &(draw_list){draws, STEP_COUNT});
        require_steps();
    }
}

TEST(draws_of_one_model_are_not_gathered_past_another)
{
    const mrw_transform second = moved_to(4, 0, 0), third = moved_to(8, 0, 0);
    mrw_draw_desc red = QUAD(.color = RED), green = QUAD(.color = GREEN), red_again = red;
    green.bones = &second;
    red_again.bones = &third;
    SHOW(red, green, red_again);
    assert_color(-6, 0, fully_lit(RED));
    assert_color(-2, 0, fully_lit(GREEN));
    assert_color(2, 0, fully_lit(RED));
}

TEST(meshes_are_drawn_in_file_order_additive_ones_too)
{
    quad quads[STEP_COUNT];
    for (int i = 0; i < STEP_COUNT; i++)
        quads[i] = step_quad(i, i % 3 == 1 ? MRW_TEXTURE_ADDITIVE : 0);
    SHOW(load_quads(quads, STEP_COUNT));
    for (int i = 0; i < STEP_COUNT; i++) {
        color under = i % 3 == 1 ? fully_lit(step_color(i - 1)) : gray(0);
        assert_color(strip_x(i), 0, added(under, fully_lit(step_color(i))));
    }
}

TEST(an_additive_mesh_is_overdrawn_by_a_later_one_behind_it)
{
    const quad quads[] = {{.z = 10, .color = RED, .flags = MRW_TEXTURE_ADDITIVE},
                          {.x = 8, .color = GREEN}};
    SHOW(load_quads(quads, COUNT_OF(quads)));
    assert_color(-4, 0, fully_lit(RED));
    assert_color(4, 0, fully_lit(GREEN));
}

TEST(translucent_packets_blend_in_order)
{
    mrw_draw_desc draws[STEP_COUNT];
    load_steps(draws);
    for (int i = 0; i < STEP_COUNT; i++) {
        draws[i].render_mode = MRW_RENDER_TEXTURE;
        draws[i].render_amount = 204;
    }
    canvas.pass.kind = MRW_PASS_TRANSPARENT;
    canvas_play(canvas_draw_list, &(draw_list){draws, STEP_COUNT});
    color expected = gray(0);
    for (int i = 0; i < STEP_COUNT; i++) {
        expected = mixed(expected, fully_lit(step_color(i)), 0.8);
        assert_color(strip_x(i), 0, expected);
    }
}

static void paint_as_host(int step)
{
    color paint = scaled(fully_lit(step_color(step)), 1.0 / 255);
    canvas.gl.Enable(GL_SCISSOR_TEST);
    canvas.gl.Scissor(CANVAS_SIDE / 2 + strip_x(step), 0, CANVAS_SIDE, CANVAS_SIDE);
    canvas.gl.ClearBufferfv(GL_COLOR, 0,
                            (const GLfloat[]){(float)paint.r, (float)paint.g, (float)paint.b, 1});
    canvas.gl.Disable(GL_SCISSOR_TEST);
}

static void alternate_at_barriers(const void *user)
{
    const mrw_draw_desc *draws = user;
    for (int i = 0; i < STEP_COUNT; i++) {
        if (i % 3 == 2) {
            mrw_barrier(canvas.renderer);
            paint_as_host(i);
        } else {
            canvas_draw(&draws[i]);
        }
    }
}

static void alternate_in_a_pause(const void *user)
{
    const mrw_draw_desc *draws = user;
    canvas_draw(&draws[0]);
    mrw_pause(canvas.renderer);
    for (int i = 1; i < STEP_COUNT; i++) {
        if (i % 2)
            paint_as_host(i);
        else
            canvas_draw(&draws[i]);
    }
    mrw_resume(canvas.renderer);
}

TEST(the_host_s_drawing_keeps_its_place_at_a_barrier_or_in_a_pause)
{
    mrw_draw_desc draws[STEP_COUNT];
    load_steps(draws);
    canvas_play(alternate_at_barriers, draws);
    require_steps();
    canvas_play(alternate_in_a_pause, draws);
    require_steps();
}

TEST(a_full_queue_keeps_the_order_and_drops_nothing)
{
    canvas_use((mrw_renderer_desc){.queue_budget = 512});
    mrw_draw_desc draws[STEP_COUNT];
    load_steps(draws);
    canvas_play(canvas_draw_list, &(draw_list){draws, STEP_COUNT});
    assert_true(mrw_get_stats(canvas.renderer)->batch_ends[MRW_END_QUEUE_FULL] >= 2);
    require_steps();

    quad quads[STEP_COUNT];
    for (int i = 0; i < STEP_COUNT; i++)
        quads[i] = step_quad(i, 0);
    SHOW(draws[STEP_COUNT - 1], load_quads(quads, STEP_COUNT));
    require_steps();
}

typedef struct inputs {
    mrw_pass_desc pass;
    mrw_draw_desc draw;
    mrw_transform bones, light_bones;
    mrw_entity_light light;
    mrw_host_skin skins[2];
} inputs;

/* Everything that Marrow is given lies in one block, which may be wiped after each call. */
static void draw_from_one_block(mrw_schedule schedule, inputs original, bool wipe)
{
    inputs block = original;
    assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
    canvas_clear();
    assert_ok(mrw_begin_pass(canvas.renderer, &block.pass, &test_error));
    for (int i = 0; i < 3; i++) {
        block = original;
        block.bones = moved_to((float)i * 40 - 40, 0, (float)i * 10);
        block.draw.bones = &block.bones;
        block.draw.light_bones = &block.light_bones;
        block.draw.entity_lights = &block.light;
        block.draw.host_skins = block.skins;
        canvas_draw(&block.draw);
        if (wipe)
            memset(&block, 0x5a, sizeof block);
    }
    assert_ok(mrw_end_pass(canvas.renderer, &test_error));
    canvas_read();
}

TEST(overwriting_every_input_after_a_draw_changes_nothing)
{
    const quad quads[] = {{.y = -16, .normal = FACING, .color = GREEN},
                          {.y = 16, .normal = FACING}};
    inputs given = {.pass = canvas.pass,
                    .draw = load_quads(quads, COUNT_OF(quads)),
                    .light_bones = {{{1, 0, 0, 0}, {0, 0.6f, -0.8f, 0}, {0, 0.8f, 0.6f, 0}}},
                    .light = {{0, -50, 50}, 40, {255, 192, 64}}};
    given.pass.fog = (mrw_fog){MRW_FOG_EXP, {0, 0, 1}, .density = 0.003f};
    given.skins[1].texture = plain_texture(RED);
    given.draw.light = (mrw_light){.ambient = 40, .shade = 100, .direction = {0, -1, 0}};
    given.draw.entity_light_count = 1;
    given.draw.render_mode = MRW_RENDER_TEXTURE;
    given.draw.render_amount = 180;
    given.draw.glow_shell = true;
    given.draw.render_color = SLATE;

    draw_from_one_block(MRW_SCHEDULE_IMMEDIATE, given, false);
    picture expected = canvas.picture;
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        draw_from_one_block(schedule, given, true);
        assert_picture(&expected, 1);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(packets_are_drawn_in_order),
        CANVAS_TEST(draws_of_one_model_are_not_gathered_past_another),
        CANVAS_TEST(meshes_are_drawn_in_file_order_additive_ones_too),
        CANVAS_TEST(an_additive_mesh_is_overdrawn_by_a_later_one_behind_it),
        CANVAS_TEST(translucent_packets_blend_in_order),
        CANVAS_TEST(the_host_s_drawing_keeps_its_place_at_a_barrier_or_in_a_pause),
        CANVAS_TEST(a_full_queue_keeps_the_order_and_drops_nothing),
        CANVAS_TEST(overwriting_every_input_after_a_draw_changes_nothing),
    };
    return CANVAS_RUN(tests, argc, argv);
}
