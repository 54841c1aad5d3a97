/* Every schedule and every kind of context gives materials the same picture. */
#include "materials.h"
#include "pixel/crowd.h"

/* A fifth of the crowd keeps the stock look. */
static draw_list crowd_with_materials(void)
{
    static mrw_draw_desc draws[32];
    const draw_list *crowd = crowd_load();
    REQUIRE(crowd->count <= COUNT_OF(draws));
    save_image("paint.png", speckles(12, 7, 1));
    save_image("map.png", speckles(32, 32, 2));
    for (size_t i = 0; i < crowd->count; i++) {
        draws[i] = crowd->draws[i];
        if (i % 5 == 0)
            draws[i] = FINISH(draws[i],
                              "'uPattern': {'texture': 'paint.png'}, 'uLayerMix': 0.6, 'uWear': %f,"
                              "'uWearMap': {'texture': 'map.png'}, 'uSpecular': 0.5,"
                              "'uSphereMap': {'texture': 'paint.png'}, 'uReflectivity': 0.3",
                              (double)i / 32);
        else if (i % 5 == 1)
            draws[i] = STUDIO(draws[i],
                              "'uBaseTint': [1, %f, 0.5, 1], 'uNoise': 0.2,"
                              "'uNoiseSpace': 1, 'uGlitchAmount': 0.3",
                              (double)i / 32);
        else if (i % 5 == 2)
            draws[i] = CEL(draws[i], "'uBandSoftness': 0.2, 'uInkWidth': %f", (double)i / 16);
        else if (i % 5 == 3)
            draws[i] = NORMAL_MAP(draws[i],
                                  "'uNormalMap': {'texture': 'paint.png'}, 'uNormalStrength': %f,"
                                  "'uSpecularMap': {'texture': 'map.png'}",
                                  (double)i / 32);
    }
    return (draw_list){draws, crowd->count};
}

/* Programs may round a vertex differently, which moves a pixel at an edge now and then. */
static void require_nearly(const picture *expected)
{
    assert_in_range(canvas_count_different(expected, 2), 0, canvas_count_covered() / 1000);
}

static void draw_merged(const draw_list *crowd)
{
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, crowd);
    assert_int_equal(mrw_get_stats(canvas.renderer)->unmerged_runs, 0);
}

TEST(schedules_profiles_and_ways_of_merging_agree_on_a_crowd_with_materials)
{
    canvas_use((mrw_renderer_desc){.shading = MRW_SHADING_XASH3D, .mipmaps = MRW_MIPMAPS_ALL});
    canvas.pass.fog = (mrw_fog){MRW_FOG_EXP2, {0.3f, 0.4f, 0.5f}, .density = 0.003f};
    draw_list crowd = crowd_with_materials();
    draw_merged(&crowd);
    picture merged = canvas.picture;
    canvas_frame(MRW_SCHEDULE_PER_PACKET, canvas_draw_list, &crowd);
    require_nearly(&merged);
    canvas_frame(MRW_SCHEDULE_IMMEDIATE, canvas_draw_list, &crowd);
    require_nearly(&merged);

    mrw_set_materials_enabled(canvas.renderer, false);
    draw_merged(&crowd);
    assert_true(canvas_count_different(&merged, 8) > CANVAS_SIDE * CANVAS_SIDE / 4);
    mrw_set_materials_enabled(canvas.renderer, true);

    canvas.variant.profile = MRW_GL_PROFILE_COMPATIBILITY;
    canvas.variant.only_gl33 = true;
    canvas_replace_context();
    draw_merged(&crowd);
    require_nearly(&merged);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(schedules_profiles_and_ways_of_merging_agree_on_a_crowd_with_materials),
    };
    return MATERIALS_RUN("agreement", tests, argc, argv);
}
