/* Chrome, read back through skins whose gray level tells which texel was sampled. */
#include "quads.h"

#define STEP 4 /* gray levels for each texel */

static const mrw_vec3 slanted = {0.48f, -0.6f, 0.64f};
static const mrw_vec3 origin = {0, 0, 0}, overhead = {0, 0, CANVAS_EYE_HEIGHT}, right = {1, 0, 0};

typedef enum axis {
    ALONG_S,
    ALONG_T
} axis;

static mrw_draw_desc load_ramp(quad square, axis along, uint32_t width, uint32_t height)
{
    static uint8_t indices[128 * 128];
    for (uint32_t i = 0; i < width * height; i++)
        indices[i] = (uint8_t)(255 - STEP * (along == ALONG_S ? i % width : i / width));
    square.texture = &(sample_texture){.flags = MRW_TEXTURE_CHROME | MRW_TEXTURE_FLAT_SHADE,
                                       .width = width,
                                       .height = height,
                                       .indices = indices};
    return load_quads(&square, 1);
}

static color ramp_at(texel_position texel, axis along)
{
    return scaled(fully_lit(WHITE), STEP * ((along == ALONG_S ? texel.s : texel.t) - 0.5) / 255);
}

/* Draws the quad with a ramp along each axis in turn, and probes the origin. */
static void require_texel(quad square, mrw_draw_desc pose, texel_position expected)
{
    for (axis along = ALONG_S; along <= ALONG_T; along++) {
        mrw_draw_desc draw = load_ramp(square, along, 64, 64);
        draw.bones = pose.bones;
        draw.light_bones = pose.light_bones;
        SHOW(draw);
        assert_color(0, 0, ramp_at(expected, along));
    }
}

static const mrw_draw_desc at_rest;

TEST(a_normal_to_the_upper_right_shows_the_upper_right_of_the_skin)
{
    require_texel((quad){.normal = {0.5f, 0.75f, 0.433f}}, at_rest, (texel_position){48, 8});
}

TEST(chrome_follows_the_eye)
{
    const mrw_vec3 eyes[] = {{90, 0, CANVAS_EYE_HEIGHT}, {-40, 120, CANVAS_EYE_HEIGHT}};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        canvas.pass.camera = canvas_camera(eyes[i]);
        require_texel((quad){.normal = slanted}, at_rest,
                      chrome_texel(slanted, origin, eyes[i], right));
    }
}

TEST(chrome_follows_a_roll_of_the_view)
{
    float *view = canvas.pass.camera.view;
    view[0] = view[5] = 0;
    view[1] = -1;
    view[4] = 1;
    require_texel((quad){.normal = slanted}, at_rest,
                  chrome_texel(slanted, origin, overhead, (mrw_vec3){0, 1, 0}));
}

/* A quarter turn about Z, which takes `slanted` to `turned`. */
static const mrw_transform far_and_turned = {{{0, -1, 0, -70}, {1, 0, 0, 50}, {0, 0, 1, 0}}};
static const mrw_vec3 far_place = {-70, 50, 0}, turned = {0.6f, 0.48f, 0.64f};

TEST(chrome_is_placed_by_the_normal_s_bone)
{
    const mrw_transform bones[] = {moved_to(0, 0, 0), far_and_turned};
    require_texel((quad){.normal = slanted, .normal_bone = 1}, (mrw_draw_desc){.bones = bones},
                  chrome_texel(turned, far_place, overhead, right));
}

TEST(chrome_is_placed_by_the_light_bones)
{
    const mrw_transform rest = moved_to(0, 0, 0);
    require_texel((quad){.normal = slanted},
                  (mrw_draw_desc){.bones = &rest, .light_bones = &far_and_turned},
                  chrome_texel(turned, far_place, overhead, right));
}

TEST(scaling_a_model_does_not_stretch_its_chrome)
{
    const mrw_transform doubled = {{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
    require_texel((quad){.normal = slanted}, (mrw_draw_desc){.bones = &doubled},
                  chrome_texel(slanted, origin, overhead, right));
}

TEST(each_instance_of_a_rigid_prop_has_its_own_chrome)
{
    const mrw_vec3 places[] = {{-50, -50, 0}, {0, 0, 0}, {50, 40, 30}};
    mrw_transform bones[COUNT_OF(places)];
    mrw_draw_desc draws[COUNT_OF(places)];
    for (axis along = ALONG_S; along <= ALONG_T; along++) {
        mrw_draw_desc prop = load_ramp((quad){.normal = slanted}, along, 64, 64);
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            bones[i] = moved_to(places[i].x, places[i].y, places[i].z);
            draws[i] = prop;
            draws[i].bones = &bones[i];
        }
        canvas_frame(MRW_SCHEDULE_PER_PACKET, canvas_draw_list,
                     &(draw_list){draws, COUNT_OF(draws)});
        assert_int_equal(mrw_get_stats(canvas.renderer)->instances, COUNT_OF(places));
        for (size_t i = 0; i < COUNT_OF(places); i++)
            assert_color((int)places[i].x, (int)places[i].y,
                         ramp_at(chrome_texel(slanted, places[i], overhead, right), along));
    }
}

TEST(a_larger_chrome_skin_shows_a_corner_and_a_smaller_one_repeats)
{
    texel_position texel = chrome_texel(slanted, origin, overhead, right);
    for (axis along = ALONG_S; along <= ALONG_T; along++) {
        SHOW(load_ramp((quad){.normal = slanted}, along, 128, 100));
        assert_color(0, 0, ramp_at(texel, along));
        SHOW(load_ramp((quad){.normal = slanted}, along, 32, 40));
        assert_color(0, 0, ramp_at((texel_position){texel.s - 32, texel.t - 40}, along));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_normal_to_the_upper_right_shows_the_upper_right_of_the_skin),
        CANVAS_TEST(chrome_follows_the_eye),
        CANVAS_TEST(chrome_follows_a_roll_of_the_view),
        CANVAS_TEST(chrome_is_placed_by_the_normal_s_bone),
        CANVAS_TEST(chrome_is_placed_by_the_light_bones),
        CANVAS_TEST(scaling_a_model_does_not_stretch_its_chrome),
        CANVAS_TEST(each_instance_of_a_rigid_prop_has_its_own_chrome),
        CANVAS_TEST(a_larger_chrome_skin_shows_a_corner_and_a_smaller_one_repeats),
    };
    return CANVAS_RUN(tests, argc, argv);
}
