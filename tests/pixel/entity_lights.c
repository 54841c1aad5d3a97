/* Point lights: which are chosen, and what they add. */
#include "quads.h"

#include <math.h>

#define AMBIENT 60

static const mrw_shading shadings[] = {MRW_SHADING_GOLDSRC, MRW_SHADING_XASH3D};

static double linear(double level)
{
    return 1023 * pow(level / 1023, NEUTRAL_GAMMA.gamma);
}

static double on_screen(double base, double energy)
{
    double sum = energy + linear(1023 * base);
    return sum > 1023 ? 255 : 255 * pow(sum / 1023, 1 / NEUTRAL_GAMMA.gamma);
}

/* At the origin of the bone's space, in which the normal and the lights are given. */
static color lit_from(double base, mrw_vec3 normal, const mrw_entity_light *lights, size_t count)
{
    double energy[3] = {0};
    for (size_t i = 0; i < count; i++) {
        mrw_vec3 to = lights[i].origin;
        double incidence = to.x * normal.x + to.y * normal.y + to.z * normal.z;
        double falloff = incidence * pow(lights[i].radius, 2) /
                         pow(to.x * to.x + to.y * to.y + to.z * to.z, 1.5);
        const int bytes[] = {lights[i].color.r, lights[i].color.g, lights[i].color.b};
        for (int channel = 0; incidence > 0 && channel < 3; channel++) {
            double light = linear(4 * bytes[channel]);
            energy[channel] +=
                canvas.shading == MRW_SHADING_XASH3D ? falloff + light : falloff * light;
        }
    }
    return (color){on_screen(base, energy[0]), on_screen(base, energy[1]),
                   on_screen(base, energy[2])};
}

static color lit_by(mrw_vec3 normal, const mrw_entity_light *lights, size_t count)
{
    return lit_from(brightness(canvas.shading, NEUTRAL_GAMMA, AMBIENT), normal, lights, count);
}

/* So small that its corners are all but at the origin. */
static mrw_draw_desc speck(mrw_vec3 normal, uint32_t flags)
{
    mrw_draw_desc draw = QUAD(.size = 2, .normal = normal, .flags = flags);
    draw.light.ambient = AMBIENT;
    return draw;
}

static void show_among(mrw_draw_desc draw, const mrw_entity_light *lights, size_t count)
{
    draw.entity_lights = lights;
    draw.entity_light_count = (uint32_t)count;
    SHOW(draw);
}

/* The tables hold whole numbers, and near black one linear step is about a step on screen. */
#define assert_lit(expected) assert_color_within(0, 0, expected, 2)

TEST(goldsrc_multiplies_a_light_by_its_falloff_and_xash3d_adds_them)
{
    const mrw_entity_light light = {{60, 0, 80}, 50, {200, 140, 0}};
    color results[2];
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        show_among(speck(FACING, 0), &light, 1);
        results[s] = lit_by(FACING, &light, 1);
        assert_lit(results[s]);
    }
    assert_true(results[1].r > results[0].r + 50);
}

TEST(a_light_behind_the_surface_adds_nothing)
{
    const mrw_entity_light light = {{0, 0, -100}, 200, {255, 255, 255}};
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        show_among(speck(FACING, 0), &light, 1);
        assert_lit(gray(AMBIENT));
    }
}

TEST(a_strong_light_saturates_each_channel_alone)
{
    const mrw_entity_light light = {{0, 0, 100}, 400, {255, 60, 0}};
    show_among(speck(FACING, 0), &light, 1);
    assert_lit(lit_by(FACING, &light, 1));
    assert_int_equal(canvas_pixel(0, 0)[0], 255);
}

TEST(goldsrc_keeps_the_three_strongest_and_xash3d_four)
{
    const mrw_entity_light by_strength[] = {{{0, 0, 100}, 90, {150, 0, 0}},
                                            {{0, 0, 200}, 160, {0, 150, 0}},
                                            {{0, 0, 100}, 70, {120, 100, 0}},
                                            {{0, 0, 400}, 240, {0, 0, 160}},
                                            {{0, 0, 100}, 50, {200, 200, 200}}};
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        for (size_t first = 0; first < 5; first++) {
            mrw_entity_light shuffled[5];
            for (size_t i = 0; i < 5; i++)
                shuffled[i] = by_strength[(first + i * 2) % 5];
            show_among(speck(FACING, 0), shuffled, 5);
            assert_lit(lit_by(FACING, by_strength, shadings[s] == MRW_SHADING_XASH3D ? 4 : 3));
        }
    }
}

TEST(a_light_counts_only_above_the_threshold_at_the_entity_s_origin)
{
    const float thresholds[] = {[MRW_SHADING_GOLDSRC] = 0.004f, [MRW_SHADING_XASH3D] = 0.05f};
    const mrw_entity_light light = {{0, 0, 100}, 80, {200, 150, 100}};
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        float reach = light.radius / sqrtf(thresholds[shadings[s]]);
        mrw_draw_desc draw = speck(FACING, 0);
        draw.origin = (mrw_vec3){reach * 0.99f, 0, 100};
        show_among(draw, &light, 1);
        assert_lit(lit_by(FACING, &light, 1));

        draw.origin.x = reach * 1.01f;
        show_among(draw, &light, 1);
        assert_lit(gray(AMBIENT));
    }
}

TEST(lights_are_brought_into_the_space_of_the_vertex_s_bone)
{
    /* A quarter turn about Z, so that the bone's +X is the world's +Y. */
    const mrw_transform bone = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, -50}}};
    const mrw_vec3 normal = {0.8f, 0, 0.6f};
    mrw_entity_light light = {{0, 80, 10}, 70, {255, 192, 64}};
    mrw_draw_desc draw = speck(normal, 0);
    draw.bones = &bone;
    show_among(draw, &light, 1);
    light.origin = (mrw_vec3){80, 0, 60};
    assert_lit(lit_by(normal, &light, 1));
}

TEST(lights_add_to_flat_shade_and_to_additive_entities)
{
    const mrw_entity_light light = {{0, 0, 100}, 60, {255, 192, 64}};
    mrw_draw_desc draw = speck(FACING, MRW_TEXTURE_FLAT_SHADE);
    show_among(draw, &light, 1);
    assert_lit(lit_by(FACING, &light, 1));

    draw.render_mode = MRW_RENDER_ADDITIVE;
    draw.render_amount = 120;
    show_among(draw, &light, 1);
    assert_lit(lit_from(120.0 / 255, FACING, &light, 1));
}

static const mrw_transform mirror = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}}};

static void show_mirrored(mrw_vec3 normal, uint32_t flags, mrw_entity_light in_bone_space)
{
    mrw_draw_desc draw = speck(normal, flags);
    draw.bones = &mirror;
    in_bone_space.origin.y = -in_bone_space.origin.y;
    show_among(draw, &in_bone_space, 1);
}

TEST(goldsrc_negates_the_normal_s_y_on_a_mirrored_model_except_on_chrome)
{
    const mrw_vec3 normal = {0, 0.6f, 0.8f}, negated = {0, -0.6f, 0.8f};
    const mrw_entity_light light = {{0, -120, 160}, 140, {255, 192, 64}};
    show_mirrored(normal, 0, light);
    assert_lit(lit_by(negated, &light, 1));
    show_mirrored(normal, MRW_TEXTURE_CHROME, light);
    assert_lit(lit_by(normal, &light, 1));
}

TEST(xash3d_lights_a_mirrored_model_from_behind)
{
    const mrw_entity_light front = {{0, 0, 100}, 70, {200, 150, 64}};
    const mrw_entity_light behind = {{0, 0, -100}, 70, {200, 150, 64}};
    canvas_use_shading(MRW_SHADING_XASH3D);
    show_mirrored(FACING, 0, front);
    assert_lit(gray(AMBIENT));
    show_mirrored(FACING, 0, behind);
    assert_lit(lit_by(FACING, &front, 1));
}

TEST(a_draw_takes_no_lights_from_its_neighbors)
{
    const mrw_entity_light light = {{0, 0, 100}, 90, {255, 255, 255}};
    const mrw_transform aside = moved_to(10, 0, 0);
    mrw_draw_desc lit = speck(FACING, 0), plain = lit;
    lit.entity_lights = &light;
    lit.entity_light_count = 1;
    plain.bones = &aside;
    SHOW(plain, lit, plain);
    assert_lit(lit_by(FACING, &light, 1));
    assert_color(10, 0, gray(AMBIENT));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(goldsrc_multiplies_a_light_by_its_falloff_and_xash3d_adds_them),
        CANVAS_TEST(a_light_behind_the_surface_adds_nothing),
        CANVAS_TEST(a_strong_light_saturates_each_channel_alone),
        CANVAS_TEST(goldsrc_keeps_the_three_strongest_and_xash3d_four),
        CANVAS_TEST(a_light_counts_only_above_the_threshold_at_the_entity_s_origin),
        CANVAS_TEST(lights_are_brought_into_the_space_of_the_vertex_s_bone),
        CANVAS_TEST(lights_add_to_flat_shade_and_to_additive_entities),
        CANVAS_TEST(goldsrc_negates_the_normal_s_y_on_a_mirrored_model_except_on_chrome),
        CANVAS_TEST(xash3d_lights_a_mirrored_model_from_behind),
        CANVAS_TEST(a_draw_takes_no_lights_from_its_neighbors),
    };
    return CANVAS_RUN(tests, argc, argv);
}
