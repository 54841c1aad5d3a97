/* The mesh builder's second order of triangles. With the argument `real`, on other people's models.
 */
#include "support/testing.h"

#include "core/base/memory.h"
#include "core/io/directory.h"
#include "core/model/mesh_builder.h"
#include "core/model/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CACHE_SIZE 32
#define SIDE 40
#define GRID_TRIANGLES (SIDE * SIDE * 2)
#define HIGH_POLYGON 8000

typedef struct built {
    mrw_allocator allocator;
    mrw_model *model;
    mrw_geometry geometry;
} built;

static sample_corner corners[MRW_MAX_MESH_TRIANGLES * 3];
static uint32_t triangle_count;

static void build_layer(built *result, mrw_layer layer, mrw_geometry *geometry)
{
    assert_ok(mrw_geometry_build(geometry, result->model, layer, mrw_profile_of(MRW_SHADING_XASH3D),
                                 &result->allocator, &test_error));
}

static void build(built *result, const char *path, const mrw_memory_file *in_memory)
{
    *result = (built){0};
    mrw_files disk = mrw_directory_files(NULL);
    mrw_source source = {.files = &disk,
                         .memory = in_memory,
                         .memory_count = in_memory != NULL,
                         .size_limit = MRW_LIMIT_FILE_BYTES};
    assert_ok(mrw_allocator_resolve(&result->allocator, &test_error));
    result->model = mrw_read_model(&source, path, mrw_profile_of(MRW_SHADING_XASH3D),
                                   &result->allocator, &test_error);
    assert_ok(result->model);
    build_layer(result, MRW_LAYER_SURFACE, &result->geometry);
}

/* Of the triangles that were added, which it takes away. Bone 1 lies 5 units up. */
static void build_added(built *result, uint32_t mesh_count)
{
    sample_mesh meshes[] = {{corners, triangle_count, 0}, {corners, triangle_count, 0}};
    sample_bone bones[] = {{.name = "root"}, {.name = "raised", .position = {0, 0, 5}}};
    sample_submodel submodel = {.meshes = meshes, .mesh_count = mesh_count};
    sample_body_part part = {.submodels = &submodel, .submodel_count = 1};
    sample_files files = sample_write(&(sample_model){
        .bones = bones, .bone_count = 2, .body_parts = &part, .body_part_count = 1});
    build(result, files.files[0].name, files.files);
    sample_files_free(&files);
    triangle_count = 0;
}

static void release(built *result)
{
    mrw_geometry_release(&result->geometry, &result->allocator);
    mrw_model_free(result->model);
}

static sample_corner *add_triangle(mrw_vec3 a, mrw_vec3 b, mrw_vec3 c)
{
    sample_corner *added = &corners[(size_t)triangle_count++ * 3];
    for (int i = 0; i < 3; i++)
        added[i] = (sample_corner){.position = i == 0 ? a : i == 1 ? b : c, .normal = {0, 0, 1}};
    return added;
}

static mrw_vec3 grid_point(uint32_t x, uint32_t y, float bumps)
{
    return (mrw_vec3){(float)x, (float)y, bumps * sinf((float)x) * cosf((float)y)};
}

/* In a scattered order, in which no vertex is found in the cache. */
static void add_grid(float bumps)
{
    for (uint32_t i = 0; i < GRID_TRIANGLES; i++) {
        uint32_t place = i * 997 % GRID_TRIANGLES, x = place / 2 % SIDE, y = place / 2 / SIDE;
        uint32_t far = place % 2;
        add_triangle(grid_point(x + far, y + far, bumps), grid_point(x + far, y + !far, bumps),
                     grid_point(x + !far, y + far, bumps));
    }
}

/* Through a first-in, first-out cache that each mesh finds empty. */
static uint32_t count_shaded(const mrw_model *model, const uint16_t *indices)
{
    static uint32_t shaded_at[UINT16_MAX + 1], time;
    uint32_t shaded = 0;
    for (const mrw_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        time += CACHE_SIZE;
        for (uint32_t i = mesh->first_index; i < mesh->first_index + mesh->index_count; i++) {
            if (time - shaded_at[indices[i]] >= CACHE_SIZE) {
                shaded_at[indices[i]] = ++time;
                shaded++;
            }
        }
    }
    return shaded;
}

static int compare_triangles(const void *a, const void *b)
{
    return memcmp(a, b, 3 * sizeof(uint16_t));
}

/* Sorts both lists, so it comes last. */
static void check_lists(built *result)
{
    mrw_geometry *geometry = &result->geometry, shell;
    const mrw_model *model = result->model;
    size_t size = model->index_count * sizeof(uint16_t);
    build_layer(result, MRW_LAYER_SHELL, &shell);
    assert_int_equal(shell.vertex_count, geometry->vertex_count);
    assert_memory_equal(shell.indices, geometry->indices, size);
    assert_memory_equal(shell.cache_indices, geometry->cache_indices, size);
    mrw_geometry_release(&shell, &result->allocator);

    uint32_t used = 0;
    for (const mrw_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        uint16_t *lists[] = {geometry->indices + mesh->first_index,
                             geometry->cache_indices + mesh->first_index};
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            REQUIRE(mesh->base_vertex + lists[1][i] <= used);
            used += mesh->base_vertex + lists[1][i] == used;
        }
        for (int i = 0; i < 2; i++)
            qsort(lists[i], mesh->index_count / 3, 3 * sizeof(uint16_t), compare_triangles);
    }
    assert_int_equal(used, geometry->vertex_count);
    assert_memory_equal(geometry->indices, geometry->cache_indices, size);
}

TEST(a_scattered_grid_is_shaded_little_more_than_once_be_it_flat_or_not)
{
    for (int bumps = 0; bumps < 2; bumps++) {
        built grid;
        add_grid((float)bumps);
        build_added(&grid, 1);
        assert_true(count_shaded(grid.model, grid.geometry.indices) > GRID_TRIANGLES * 2);
        assert_true(count_shaded(grid.model, grid.geometry.cache_indices) < GRID_TRIANGLES * 0.7);
        release(&grid);
    }
}

TEST(each_mesh_keeps_its_triangles_and_the_first_list_keeps_their_order)
{
    built grids;
    add_grid(1);
    build_added(&grids, 2);
    for (uint32_t i = 0; i < GRID_TRIANGLES * 6; i++) {
        const mrw_mesh *mesh = &grids.model->meshes[i / (GRID_TRIANGLES * 3)];
        const mrw_vertex *vertex =
            &grids.geometry.vertices[mesh->base_vertex + grids.geometry.indices[i]];
        assert_memory_equal(vertex->position, &corners[i - mesh->first_index].position,
                            sizeof vertex->position);
        assert_int_equal(vertex->mesh, mesh - grids.model->meshes);
    }
    check_lists(&grids);
    release(&grids);
}

static uint32_t place_in_cache_order(const built *result, uint32_t triangle)
{
    uint32_t place = 0;
    while (compare_triangles(&result->geometry.cache_indices[(size_t)place * 3],
                             &result->geometry.indices[(size_t)triangle * 3]) != 0)
        place++;
    return place;
}

/* The cache would have the last triangle follow the first, whose edge it shares. */
static bool stays_under_the_last(mrw_vec3 a, mrw_vec3 b, mrw_vec3 c, uint8_t bone)
{
    add_triangle((mrw_vec3){0, 0, 0}, (mrw_vec3){-8, 0, 0}, (mrw_vec3){0, 8, 0});
    sample_corner *middle = add_triangle(a, b, c);
    for (int i = 0; i < 3; i++) {
        middle[i].s = 1;
        middle[i].bone = bone;
    }
    add_triangle((mrw_vec3){0, 0, 0}, (mrw_vec3){0, 8, 0}, (mrw_vec3){8, 0, 0});
    built result;
    build_added(&result, 1);
    bool stays = place_in_cache_order(&result, 1) < place_in_cache_order(&result, 2);
    release(&result);
    return stays;
}

TEST(triangles_keep_their_order_if_they_overlap_in_one_plane)
{
    static const struct {
        const char *name;
        mrw_vec3 a, b, c;
        uint8_t bone;
        bool stays;
    } cases[] = {
        {"a duplicate", {0, 0, 0}, {0, 8, 0}, {8, 0, 0}, 0, true},
        {"its back", {0, 0, 0}, {8, 0, 0}, {0, 8, 0}, 0, true},
        {"a decal", {1, 1, 0}, {1, 2, 0}, {2, 1, 0}, 0, true},
        {"a decal that rounding tilted", {1, 1, 0.01f}, {1, 3, -0.01f}, {3, 1, 0.01f}, 0, true},
        {"a decal on another bone", {1, 1, -5}, {1, 2, -5}, {2, 1, -5}, 1, true},
        {"one with no corner inside", {1, -1, 0}, {1, 9, 0}, {2, -1, 0}, 0, true},
        {"a neighbour", {8, 0, 0}, {0, 8, 0}, {8, 8, 0}, 0, false},
        {"one above", {1, 1, 0.5f}, {1, 2, 0.5f}, {2, 1, 0.5f}, 0, false},
        {"one that its bone raises", {1, 1, 0}, {1, 2, 0}, {2, 1, 0}, 1, false},
        {"one that crosses", {1, 1, -1}, {1, 2, 1}, {2, 1, 1}, 0, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (stays_under_the_last(cases[i].a, cases[i].b, cases[i].c, cases[i].bone) !=
            cases[i].stays)
            fail_msg("%s", cases[i].name);
    }
}

TEST(a_double_sided_surface_keeps_each_pair_in_order_and_still_suits_the_cache)
{
    add_grid(1);
    for (const sample_corner *front = corners; triangle_count < GRID_TRIANGLES * 2; front += 3) {
        sample_corner *back = add_triangle(front[0].position, front[2].position, front[1].position);
        back[0].s = back[1].s = back[2].s = 1;
    }
    built sheet;
    build_added(&sheet, 1);
    for (uint32_t i = 0; i < GRID_TRIANGLES; i++)
        REQUIRE(place_in_cache_order(&sheet, i) < place_in_cache_order(&sheet, GRID_TRIANGLES + i));
    assert_true(count_shaded(sheet.model, sheet.geometry.cache_indices) < GRID_TRIANGLES * 2 * 0.7);
    release(&sheet);
}

/* No two overlap, but it would take quadratic time to be sure. */
TEST(a_mesh_too_costly_to_search_keeps_the_files_order)
{
    for (uint32_t i = 0; i < MRW_MAX_MESH_TRIANGLES; i++) {
        float place = (float)(i * 997 % MRW_MAX_MESH_TRIANGLES);
        add_triangle((mrw_vec3){0, 0, 0}, (mrw_vec3){place, 1e5f, 0},
                     (mrw_vec3){place + 1, 1e5f, 0});
    }
    built fan;
    build_added(&fan, 1);
    assert_memory_equal(fan.geometry.indices, fan.geometry.cache_indices,
                        fan.model->index_count * sizeof(uint16_t));
    release(&fan);
}

TEST(triangles_with_no_area_or_no_finite_one_are_kept)
{
    add_grid(1);
    add_triangle((mrw_vec3){1, 1, 1}, (mrw_vec3){1, 1, 1}, (mrw_vec3){1, 1, 1});
    add_triangle((mrw_vec3){3e38f, 0, 0}, (mrw_vec3){-3e38f, 0, 0}, (mrw_vec3){0, 3e38f, 3e38f});
    add_triangle((mrw_vec3){3e38f, 0, 0}, (mrw_vec3){3e38f, 1, 0}, (mrw_vec3){3e38f, 0, 1});
    built result;
    build_added(&result, 1);
    check_lists(&result);
    release(&result);
}

TEST(real_high_polygon_models_shade_at_most_nine_vertices_for_ten_triangles)
{
    char path[4096], line[1024], name[512], kind[16];
    snprintf(path, sizeof path, "%s/models/index.tsv", test_data_folder());
    FILE *index = fopen(path, "r");
    REQUIRE(index);
    int measured = 0;
    while (fgets(line, sizeof line, index)) {
        if (sscanf(line, "%511[^\t]\t%*[^\t]\t%15s", name, kind) != 2 || strcmp(kind, "model") != 0)
            continue;
        snprintf(path, sizeof path, "%s/models/%s", test_data_folder(), name);
        built real;
        build(&real, path, NULL);
        double triangles = real.model->index_count / 3.0;
        if (triangles >= HIGH_POLYGON) {
            double shaded = count_shaded(real.model, real.geometry.cache_indices) / triangles;
            print_message("%s: %.2f, and %.2f in the file's order\n", name, shaded,
                          count_shaded(real.model, real.geometry.indices) / triangles);
            assert_true(shaded <= 0.9);
            measured++;
        }
        check_lists(&real);
        release(&real);
    }
    fclose(index);
    assert_true(measured > 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scattered_grid_is_shaded_little_more_than_once_be_it_flat_or_not),
        cmocka_unit_test(each_mesh_keeps_its_triangles_and_the_first_list_keeps_their_order),
        cmocka_unit_test(triangles_keep_their_order_if_they_overlap_in_one_plane),
        cmocka_unit_test(a_double_sided_surface_keeps_each_pair_in_order_and_still_suits_the_cache),
        cmocka_unit_test(a_mesh_too_costly_to_search_keeps_the_files_order),
        cmocka_unit_test(triangles_with_no_area_or_no_finite_one_are_kept),
    };
    const struct CMUnitTest real_tests[] = {
        cmocka_unit_test(real_high_polygon_models_shade_at_most_nine_vertices_for_ten_triangles),
    };
    if (argc < 2 || strcmp(argv[1], "real") != 0)
        return cmocka_run_group_tests(tests, NULL, NULL);
    test_data_folder();
    return cmocka_run_group_tests(real_tests, NULL, NULL);
}
