/* What a view says is under a point, against the picture that it drew. */
#include "pixel/quads.h"

#define HALF (CANVAS_SIDE / 2)

static const mrw_rgb colors[2][2] = {{{200, 0, 0}, {0, 200, 0}}, {{0, 0, 200}, {200, 0, 200}}};
static mrw_draw_desc draws[2];

/* Two models of two textures each. The nearer has a masked hole, and is eaten by noise. */
static mrw_view_id draw_pickable(mrw_schedule schedule)
{
    static mrw_material_id materials[2];
    const quad behind[] = {{.x = -10, .size = 60, .color = colors[0][0]},
                           {.x = 20, .y = 20, .z = 1, .size = 50, .color = colors[0][1]}};
    const quad before[] = {{.y = 10, .z = 5, .size = 40, .texture = half_hole(colors[1][0])},
                           {.x = 15, .y = -25, .z = 5, .size = 48, .color = colors[1][1]}};
    draws[0] = load_quads(behind, 2);
    draws[1] = load_quads(before, 2);
    materials[1] = mrw_material_parse(
        canvas.renderer, "{\"program\":\"studio\",\"params\":{\"uNoise\":0.5,\"uNoiseScale\":6}}",
        &test_error);
    draws[1].materials = materials;
    draws[1].entity = 7;

    assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
    canvas_clear();
    mrw_view_id view =
        mrw_begin_view(canvas.renderer, &(mrw_view_desc){.pickable = true}, &test_error);
    canvas_pass(canvas_draw_list, &(draw_list){draws, 2});
    canvas_read();
    return view;
}

static mrw_hit pick(mrw_view_id view, int x, int y)
{
    mrw_hit hit;
    assert_ok(mrw_pick(canvas.renderer, view, HALF + x, HALF + y, &hit, &test_error));
    return hit;
}

/* The model times two plus the texture, or -1. Each has channels of its own. */
static int seen_at(int x, int y)
{
    const uint8_t *pixel = canvas_pixel(x, y);
    if (pixel[2])
        return pixel[0] ? 3 : 2;
    return pixel[1] ? 1 : pixel[0] ? 0 : -1;
}

TEST(every_pixel_picks_what_it_shows)
{
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        mrw_view_id view = draw_pickable(schedule);
        int counts[5] = {0};
        for (int i = (int)schedule; i < CANVAS_SIDE * CANVAS_SIDE; i += 3) {
            int x = i % CANVAS_SIDE - HALF, y = i / CANVAS_SIDE - HALF, seen = seen_at(x, y);
            mrw_hit hit = pick(view, x, y), expected = {0};
            if (seen >= 0)
                expected = (mrw_hit){draws[seen / 2].model, (uint32_t)seen % 2,
                                     draws[seen / 2].entity, (uint32_t)seen / 2};
            assert_memory_equal(&hit, &expected, sizeof hit);
            counts[seen + 1]++;
        }
        for (int i = 0; i < 5; i++)
            assert_true(counts[i] > 100);
        assert_int_equal(pick(view, 10, 0).draw, 0); /* through the hole */
        assert_true(mrw_model_is_null(pick(view, -1000, 1000).model));
        assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    }
}

TEST(the_border_goes_round_what_shows_of_one_texture)
{
    static bool on_border[CANVAS_SIDE][CANVAS_SIDE];
    mrw_view_id view = draw_pickable(MRW_SCHEDULE_MERGED);
    int length = 0;
    for (int y = 1 - HALF; y < HALF - 1; y++) {
        for (int x = 1 - HALF; x < HALF - 1; x++) {
            int inside = 0;
            for (int i = 0; i < 9; i++)
                inside += seen_at(x + i % 3 - 1, y + i / 3 - 1) == 1;
            length += on_border[HALF + y][HALF + x] = inside > 0 && inside < 9;
        }
    }
    picture plain = canvas.picture;
    mrw_hit hit = pick(view, 40, 40);
    assert_ok(mrw_highlight(canvas.renderer, view, &hit, &test_error));
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_true(length > 300);
    assert_int_equal(canvas_count_different(&plain, 0), length);
    for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
        if (on_border[i / CANVAS_SIDE][i % CANVAS_SIDE])
            assert_color(i % CANVAS_SIDE - HALF, i / CANVAS_SIDE - HALF, ((color){255, 199, 31}));
    }
}

TEST(a_pass_that_clears_depth_is_picked_before_what_is_nearer)
{
    mrw_view_id view = draw_pickable(MRW_SCHEDULE_MERGED);
    canvas.pass.clear_depth = true;
    canvas_pass(canvas_draw_list, DRAWS(QUAD(.z = -50)));
    assert_int_equal(pick(view, -4, 0).draw, 2);
    assert_int_equal(pick(view, -30, 0).draw, 0);
    mrw_cancel_view(canvas.renderer, view);
}

TEST(a_draw_keeps_its_depth_through_later_clears)
{
    canvas.pass.clear_depth = true;
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
        mrw_view_id view =
            mrw_begin_view(canvas.renderer, &(mrw_view_desc){.pickable = true}, &test_error);
        for (int i = 0; i < 4; i++) /* each is farther, and follows one that is off the screen */
            canvas_pass(canvas_draw_list,
                        DRAWS(QUAD(.x = 500), QUAD(.x = 10.0f * (float)i, .z = -20.0f * (float)i)));
        for (int i = 0; i < 4; i++) {
            const mrw_pick_result *found =
                mrw_get_pick(canvas.renderer, view, HALF + 10 * i - 6, HALF, &test_error);
            assert_ok(found);
            assert_int_equal(found->hit.draw, 2 * i + 1);
            assert_float_equal(found->position.z, -20.0f * (float)i, 0.001f);
        }
        mrw_cancel_view(canvas.renderer, view);
    }
}

TEST(a_draw_is_picked_after_its_model_is_unloaded)
{
    mrw_view_id view = draw_pickable(MRW_SCHEDULE_MERGED);
    mrw_model_unload(canvas.renderer, draws[0].model);
    assert_int_equal(pick(view, 40, 40).texture, 1);
    mrw_cancel_view(canvas.renderer, view);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_pixel_picks_what_it_shows),
        CANVAS_TEST(the_border_goes_round_what_shows_of_one_texture),
        CANVAS_TEST(a_pass_that_clears_depth_is_picked_before_what_is_nearer),
        CANVAS_TEST(a_draw_keeps_its_depth_through_later_clears),
        CANVAS_TEST(a_draw_is_picked_after_its_model_is_unloaded),
    };
    return CANVAS_RUN(tests, argc, argv);
}
