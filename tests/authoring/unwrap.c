/* UV wireframes and the edge bake, against values worked out from the shapes themselves. */
#include "support/host.h"

#include <marrow/authoring.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 128
#define LEG 12 /* of each face's triangle on the texture */
#define HALF_PI 1.57079633f

#define assert_near(found, expected, tolerance)                                                    \
    assert_true(fabs((found) - (expected)) <= (tolerance))

/* An octahedron with these half axes has three kinds of point, each twice. */
static const double axes[3] = {3, 5, 10};

/* Each face has a cell of its own, with its corners on X, Y and Z at these offsets. */
static const int offsets[3][2] = {{0, 0}, {LEG, 0}, {0, LEG}};

static int cell_left(int face)
{
    return face % 4 * 32 + 10;
}

static int cell_top(int face)
{
    return face / 4 * 32 + 10;
}

static void build_octahedron(sample_corner corners[24], const double half[3], int shift)
{
    for (int i = 0; i < 24; i++) {
        int face = i / 3, axis = i % 3;
        float position[3] = {0}, normal[3];
        for (int j = 0; j < 3; j++)
            normal[j] = (face >> j & 1 ? -1.0f : 1.0f) / (float)half[j];
        position[axis] = (face >> axis & 1 ? -1.0f : 1.0f) * (float)half[axis];
        corners[i] = (sample_corner){.position = {position[0], position[1], position[2]},
                                     .normal = {normal[0], normal[1], normal[2]},
                                     .s = (int16_t)(cell_left(face) + offsets[axis][0] + shift),
                                     .t = (int16_t)(cell_top(face) + offsets[axis][1] + shift)};
    }
}

/* The normals round a point average to its axis, and its edges lead to the other two kinds. */
static double expected_shade(int axis)
{
    double curvatures[3], mean = 0, variance = 0;
    for (int i = 0; i < 3; i++) {
        curvatures[i] = -(axes[i] / hypot(axes[i], axes[(i + 1) % 3]) +
                          axes[i] / hypot(axes[i], axes[(i + 2) % 3])) /
                        2;
        mean += curvatures[i] / 3;
    }
    for (int i = 0; i < 3; i++)
        variance += pow(curvatures[i] - mean, 2) / 3;
    return 255 * (0.5 + 0.35 * (curvatures[axis] - mean) / sqrt(variance));
}

static mrw_model_id load(test_host *host, const sample_corner *corners, uint32_t triangles,
                         uint32_t width, uint32_t height)
{
    const sample_bone bones[] = {{.name = "root"}, {"turned", 0, {7, 0, 0}, {0, 0, HALF_PI}}};
    /* Two meshes, so that points are shared between them. */
    const sample_mesh meshes[] = {{corners, 1, 0}, {corners + 3, triangles - 1, 0}};
    const sample_submodel submodel = {"shape", meshes, triangles > 1 ? 2 : 1};
    const sample_texture textures[] = {{.name = "a.bmp", .width = width, .height = height},
                                       {.name = "b.bmp", .width = width, .height = height}};
    const sample_model model = {.bones = bones,
                                .bone_count = 2,
                                .body_parts = &(sample_body_part){"part", &submodel, 1},
                                .body_part_count = 1,
                                .textures = textures,
                                .texture_count = 2,
                                .skins = (const int16_t[]){0, 1},
                                .skin_count = 2,
                                .skin_reference_count = 1};
    return test_load_files(host->renderer, sample_write(&model));
}

typedef struct plane {
    uint8_t at[SIDE][SIDE];
} plane;

/* The red channel. The model is gone before it is drawn, as an editor's may be. */
static plane draw(test_host *host, const sample_corner *corners, uint32_t triangles,
                  mrw_unwrap_image_desc desc)
{
    mrw_model_id model = load(host, corners, triangles, SIDE, SIDE);
    mrw_unwrap *unwrap = mrw_unwrap_create(host->renderer, model, 0, &test_error);
    assert_ok(unwrap);
    mrw_model_unload(host->renderer, model);
    mrw_unwrap_image *image = mrw_unwrap_draw(unwrap, &desc, &test_error);
    assert_ok(image);
    REQUIRE(image->width == SIDE && image->height == SIDE);
    plane red;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *pixel = image->rgba + i * 4;
        red.at[i / SIDE][i % SIDE] = pixel[0];
        REQUIRE(pixel[1] == pixel[0] && pixel[2] == pixel[0]);
        REQUIRE(pixel[3] == (desc.content == MRW_UNWRAP_EDGES ? 255 : pixel[0]));
    }
    mrw_unwrap_release_image(unwrap, image);
    mrw_unwrap_destroy(unwrap);
    return red;
}

static const mrw_unwrap_image_desc edges = {.content = MRW_UNWRAP_EDGES};

static plane bake_octahedron(test_host *host, int shift, mrw_unwrap_image_desc desc)
{
    sample_corner corners[24];
    build_octahedron(corners, axes, shift);
    return draw(host, corners, 8, desc);
}

static double expected_at(int x, int y)
{
    double u = (x + 0.5) / LEG, v = (y + 0.5) / LEG;
    return (1 - u - v) * expected_shade(0) + u * expected_shade(1) + v * expected_shade(2);
}

static void check_faces(const plane *baked)
{
    for (int face = 0; face < 8; face++) {
        for (int y = 0; y < LEG; y++) {
            for (int x = 0; x + y < LEG; x++)
                assert_near(baked->at[cell_top(face) + y][cell_left(face) + x], expected_at(x, y),
                            0.6);
        }
    }
}

HOST_TEST(the_bake_spreads_each_points_standard_score_and_the_sharpest_is_darkest)
{
    assert_true(expected_shade(2) < 20 && expected_shade(0) > 220);
    plane baked = bake_octahedron(host, 0, edges);
    check_faces(&baked);
}

HOST_TEST(corners_meet_in_the_rest_pose_whatever_bone_they_hang_on)
{
    sample_corner corners[24];
    build_octahedron(corners, axes, 0);
    for (sample_corner *each = corners; each < corners + 24; each += 2) {
        each->bone = 1;
        each->position = (mrw_vec3){each->position.y, 7 - each->position.x, each->position.z};
        each->normal = (mrw_vec3){each->normal.y, -each->normal.x, each->normal.z};
    }
    plane baked = draw(host, corners, 8, edges);
    check_faces(&baked);
}

HOST_TEST(islands_grow_by_eight_pixels_of_means_and_the_rest_is_mid_grey)
{
    plane baked = bake_octahedron(host, 0, edges);
    int left = cell_left(0), top = cell_top(0);
    assert_near(baked.at[top - 1][left + 1],
                (expected_at(0, 0) + expected_at(1, 0) + expected_at(2, 0)) / 3, 0.6);
    assert_near(baked.at[top - 8][left - 8], expected_at(0, 0), 0.6);
    assert_int_equal(baked.at[top - 9][left], 128);
    assert_int_equal(baked.at[top][left - 9], 128);
    assert_int_equal(baked.at[100][64], 128);
}

HOST_TEST(a_model_that_is_equally_curved_everywhere_is_mid_grey)
{
    sample_corner corners[24];
    build_octahedron(corners, (const double[]){3.3, 3.3, 3.3}, 0);
    plane baked = draw(host, corners, 8, edges);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_in_range(baked.at[i / SIDE][i % SIDE], 127, 128);
}

HOST_TEST(what_leaves_one_side_comes_in_at_the_other)
{
    for (mrw_unwrap_content content = 0; content <= MRW_UNWRAP_EDGES; content++) {
        mrw_unwrap_image_desc desc = {.content = content};
        plane plain = bake_octahedron(host, 0, desc);
        plane moved = bake_octahedron(host, -15 - 3 * SIDE, desc);
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++)
                assert_true(abs(moved.at[y][x] - plain.at[(y + 15) % SIDE][(x + 15) % SIDE]) <= 1);
        }
    }
}

HOST_TEST(scratches_multiply_the_bake_by_the_stock_image)
{
    static uint8_t marks[512][512][4];
    int32_t index = mrw_stock_image_find("materials/masks/scratches/fine_random.png");
    assert_ok(mrw_stock_image_generate((uint32_t)index, (uint8_t *)marks, NULL, &test_error));
    plane plain = bake_octahedron(host, 0, edges);
    plane cut = bake_octahedron(host, 0, (mrw_unwrap_image_desc){MRW_UNWRAP_EDGES, 0, 0, 0.75f});
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            assert_near(cut.at[y][x], plain.at[y][x] * (1 - 0.75 * (1 - marks[y][x][0] / 255.0)),
                        1.01);
    }
}

HOST_TEST(a_wireframe_is_the_sides_of_each_triangle_and_nothing_else)
{
    const sample_corner corners[] = {{.s = 10, .t = 20}, {.s = 50, .t = 20}, {.s = 10, .t = 60}};
    plane lines = draw(host, corners, 1, (mrw_unwrap_image_desc){0});
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool within = x >= 10 && y >= 20 && x + y <= 70;
            assert_int_equal(lines.at[y][x],
                             within && (x == 10 || y == 20 || x + y == 70) ? 255 : 0);
        }
    }
}

HOST_TEST(an_image_keeps_the_textures_proportions_within_the_limits)
{
    static const uint32_t cases[][5] = {{200, 100, 0, 200, 100},   {200, 100, 1024, 1024, 512},
                                        {100, 300, 500, 167, 500}, {32, 8, 0, 64, 64},
                                        {256, 16, 512, 512, 64},   {400, 10, 4000, 2048, 100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mrw_model_id model = load(host, (sample_corner[3]){0}, 1, cases[i][0], cases[i][1]);
        mrw_unwrap *unwrap = mrw_unwrap_create(host->renderer, model, 0, NULL);
        mrw_unwrap_image *image =
            mrw_unwrap_draw(unwrap, &(mrw_unwrap_image_desc){.longer_side = cases[i][2]}, NULL);
        REQUIRE(image && image->width == cases[i][3] && image->height == cases[i][4]);
        mrw_unwrap_release_image(unwrap, image);
        mrw_unwrap_destroy(unwrap);
    }
}

HOST_TEST(the_skin_family_decides_which_texture_has_the_triangles)
{
    mrw_model_id model = load(host, (sample_corner[6]){0}, 2, 8, 8);
    for (uint32_t skin = 0; skin < 2; skin++) {
        mrw_unwrap *unwrap = mrw_unwrap_create(host->renderer, model, skin, NULL);
        assert_int_equal(mrw_unwrap_get_triangle_count(unwrap, skin), 2);
        assert_int_equal(mrw_unwrap_get_triangle_count(unwrap, !skin), 0);
        assert_int_equal(mrw_unwrap_get_triangle_count(unwrap, 2), 0);
        assert_fails(mrw_unwrap_draw(unwrap, &(mrw_unwrap_image_desc){.texture = 2}, &test_error),
                     MRW_ERROR_MISUSE, "no texture 2");
        assert_fails(
            mrw_unwrap_draw(unwrap, &(mrw_unwrap_image_desc){.scratches = NAN}, &test_error),
            MRW_ERROR_MISUSE, "from 0 to 1");
        mrw_unwrap_destroy(unwrap);
    }
    assert_fails(mrw_unwrap_create(host->renderer, model, 2, &test_error), MRW_ERROR_MISUSE,
                 "no skin 2");
    assert_fails(mrw_unwrap_create(host->renderer, (mrw_model_id){0}, 0, &test_error),
                 MRW_ERROR_STALE_ID, "");
}

HOST_TEST(a_layout_that_repeats_absurdly_often_is_refused)
{
    const sample_corner corners[] = {{.s = -32768}, {.s = 32767}, {.t = 32767},
                                     {.s = -32768}, {.s = 32767}, {.t = -32768}};
    mrw_unwrap *unwrap = mrw_unwrap_create(host->renderer, load(host, corners, 2, 1, 1), 0, NULL);
    for (mrw_unwrap_content content = 0; content <= MRW_UNWRAP_EDGES; content++) {
        mrw_unwrap_image_desc desc = {.content = content, .longer_side = 2048};
        assert_fails(mrw_unwrap_draw(unwrap, &desc, &test_error), MRW_ERROR_LIMIT,
                     "sample.mdl: texture 0: its triangles repeat it");
    }
    mrw_unwrap_destroy(unwrap);
}

HOST_TEST(any_allocation_may_fail_without_a_leak)
{
    sample_corner corners[24];
    build_octahedron(corners, axes, 0);
    mrw_model_id model = load(host, corners, 8, SIDE, SIDE);
    const mrw_unwrap_image_desc desc = {.content = MRW_UNWRAP_EDGES, .scratches = 1};
    size_t live_bytes = host->memory.live_bytes, failing = 0;
    for (bool drawn = false; !drawn;) {
        host->memory.failing_allocation = host->memory.allocations + ++failing;
        mrw_unwrap *unwrap = mrw_unwrap_create(host->renderer, model, 0, &test_error);
        mrw_unwrap_image *image = unwrap ? mrw_unwrap_draw(unwrap, &desc, &test_error) : NULL;
        drawn = image != NULL;
        assert_true(drawn || test_error.code == MRW_ERROR_OUT_OF_MEMORY);
        if (unwrap)
            mrw_unwrap_release_image(unwrap, image);
        mrw_unwrap_destroy(unwrap);
        assert_int_equal(host->memory.live_bytes, live_bytes);
    }
    assert_true(failing > 10);
    host->memory.failing_allocation = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bake_spreads_each_points_standard_score_and_the_sharpest_is_darkest),
        cmocka_unit_test(corners_meet_in_the_rest_pose_whatever_bone_they_hang_on),
        cmocka_unit_test(islands_grow_by_eight_pixels_of_means_and_the_rest_is_mid_grey),
        cmocka_unit_test(a_model_that_is_equally_curved_everywhere_is_mid_grey),
        cmocka_unit_test(what_leaves_one_side_comes_in_at_the_other),
        cmocka_unit_test(scratches_multiply_the_bake_by_the_stock_image),
        cmocka_unit_test(a_wireframe_is_the_sides_of_each_triangle_and_nothing_else),
        cmocka_unit_test(an_image_keeps_the_textures_proportions_within_the_limits),
        cmocka_unit_test(the_skin_family_decides_which_texture_has_the_triangles),
        cmocka_unit_test(a_layout_that_repeats_absurdly_often_is_refused),
        cmocka_unit_test(any_allocation_may_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
