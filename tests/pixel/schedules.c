/* Different ways to the same picture: schedules, instancing, parts, repeats and new contexts. */
#include "crowd.h"
#include "quads.h"

/* Programs may round a vertex differently, which moves a pixel at an edge now and then. */
static void require_nearly(const picture *expected)
{
    int covered = canvas_count_covered();
    assert_true(covered > CANVAS_SIDE * CANVAS_SIDE / 4);
    assert_in_range(canvas_count_different(expected, 2), 0, covered / 1000);
}

static void require_schedules_to_agree(const draw_list *crowd)
{
    canvas_frame(MRW_SCHEDULE_IMMEDIATE, canvas_draw_list, crowd);
    picture immediate = canvas.picture;
    canvas_frame(MRW_SCHEDULE_PER_PACKET, canvas_draw_list, crowd);
    assert_true(mrw_get_stats(canvas.renderer)->instanced_draws > 0);
    require_nearly(&immediate);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    assert_int_equal(mrw_get_stats(canvas.renderer)->unmerged_runs, 0);
    require_nearly(&immediate);
}

TEST(the_schedules_agree_on_a_crowd)
{
    require_schedules_to_agree(crowd_load());
}

TEST(the_schedules_agree_in_xash3d_s_look_with_fog_and_mipmaps)
{
    canvas_use((mrw_renderer_desc){.shading = MRW_SHADING_XASH3D, .mipmaps = MRW_MIPMAPS_ALL});
    canvas.pass.fog = (mrw_fog){MRW_FOG_EXP2, {0.3f, 0.4f, 0.5f}, .density = 0.005f};
    require_schedules_to_agree(crowd_load());
}

TEST(instances_differ_in_matrix_opacity_and_body)
{
    const quad bodies[] = {{.y = -20, .color = GREEN}, {.y = 0}, {.y = 20}};
    mrw_draw_desc prop = load_bodies(bodies, COUNT_OF(bodies)), draws[6];
    mrw_transform bones[6];
    for (int i = 0; i < 6; i++) {
        bones[i] = moved_to((float)(i * 20 - 50), 0, 0);
        draws[i] = prop;
        draws[i].bones = &bones[i];
        draws[i].body = (uint32_t)i * 2 % 3;
        draws[i].render_mode = MRW_RENDER_TEXTURE;
        draws[i].render_amount = (uint8_t)(255 - i * 40);
    }
    const draw_list list = {draws, COUNT_OF(draws)};
    canvas_play(canvas_draw_list, &list);

    canvas_frame(MRW_SCHEDULE_PER_PACKET, canvas_draw_list, &list);
    assert_int_equal(mrw_get_stats(canvas.renderer)->instanced_draws, 1);
    assert_int_equal(mrw_get_stats(canvas.renderer)->instances, 6);
    assert_int_equal(canvas_count_covered(), 6 * 16 * 16);
    for (int i = 0; i < 6; i++)
        assert_color(i * 20 - 50, (int)bodies[draws[i].body].y,
                     scaled(fully_lit(GREEN), draws[i].render_amount / 255.0));
}

TEST(thousands_of_props_all_reach_their_own_pixel)
{
    enum {
        COUNT = 4096
    };
    static mrw_transform bones[COUNT];
    static mrw_draw_desc draws[COUNT];
    mrw_draw_desc prop = QUAD(.x = 0.5f, .y = 0.5f, .size = 1);
    for (int i = 0; i < COUNT; i++) {
        int x = i % 64, y = i / 64;
        bones[i] = moved_to((float)x, (float)y, 0);
        draws[i] = prop;
        draws[i].bones = &bones[i];
        draws[i].render_mode = MRW_RENDER_TEXTURE;
        draws[i].render_amount = (uint8_t)(1 + i * 7 % 251);
    }
    canvas_play(canvas_draw_list, &(draw_list){draws, COUNT});
    assert_int_equal(canvas_count_covered(), COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(canvas_pixel(i % 64, i / 64)[3], draws[i].render_amount);
}

static void draw_layer(const mrw_draw_desc *draw, mrw_layer layer)
{
    uint32_t count = mrw_model_get_info(canvas.renderer, draw->model)->body_part_count;
    for (uint32_t i = 0; i < count; i++) {
        const mrw_body_part_info *part = mrw_model_get_body_part(canvas.renderer, draw->model, i);
        uint32_t submodel = draw->body / part->base % part->submodel_count;
        assert_ok(mrw_draw_part(canvas.renderer, i, submodel, layer, &test_error));
    }
}

static void draw_by_parts(const void *user)
{
    const draw_list *list = user;
    for (size_t i = 0; i < list->count; i++) {
        assert_ok(mrw_begin_parts(canvas.renderer, &list->draws[i], &test_error));
        draw_layer(&list->draws[i], MRW_LAYER_SURFACE);
        /* The pose must outlive the run that it was first used in. */
        if (i % 2 == 0)
            mrw_barrier(canvas.renderer);
        if (list->draws[i].glow_shell)
            draw_layer(&list->draws[i], MRW_LAYER_SHELL);
        mrw_end_parts(canvas.renderer);
    }
}

TEST(drawing_by_parts_equals_drawing_whole)
{
    const draw_list *crowd = crowd_load();
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    picture whole = canvas.picture;
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        canvas_frame(schedule, draw_by_parts, crowd);
        require_nearly(&whole);
    }
}

TEST(a_repeated_run_draws_the_same_picture)
{
    const draw_list *crowd = crowd_load();
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    picture first = canvas.picture;
    for (int i = 0; i < 2; i++) {
        canvas_clear();
        assert_ok(mrw_repeat_run(canvas.renderer, &test_error));
        canvas_read();
        assert_picture(&first, 0);
    }
}

TEST(a_new_context_gives_the_same_picture)
{
    const draw_list *crowd = crowd_load();
    const uint8_t shell_image[] = {255, 100, 50, 255};
    assert_ok(mrw_set_shell_image(canvas.renderer, shell_image, 1, 1, &test_error));
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    picture first = canvas.picture;

    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    canvas_draw_list(crowd);
    canvas_replace_context();
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    assert_picture(&first, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_schedules_agree_on_a_crowd),
        CANVAS_TEST(the_schedules_agree_in_xash3d_s_look_with_fog_and_mipmaps),
        CANVAS_TEST(instances_differ_in_matrix_opacity_and_body),
        CANVAS_TEST(thousands_of_props_all_reach_their_own_pixel),
        CANVAS_TEST(drawing_by_parts_equals_drawing_whole),
        CANVAS_TEST(a_repeated_run_draws_the_same_picture),
        CANVAS_TEST(a_new_context_gives_the_same_picture),
    };
    return CANVAS_RUN(tests, argc, argv);
}
