/* Reading Wavefront and WAD3 files, judged by the corners that reach the GPU. */
#include "diagnostics/comma_locale.h"
#include "fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nusemtl floor\n"

typedef struct corner {
    float x, y, z, s, normal_x, normal_y, normal_z, t;
} corner;

static mrw_backdrop_info info;
static corner corners[12];

static bool read_room(test_host *host)
{
    mrw_preview *preview = fixture_open(host);
    bool read = mrw_preview_set_backdrop(preview, &fixture_room, &test_error);
    info = read ? *mrw_preview_get_backdrop(preview) : (mrw_backdrop_info){0};
    memset(corners, 0, sizeof corners);
    if (info.triangle_count > 0) {
        test_host_reset(host);
        mrw_preview_scene scene = {.viewport = {0, 0, 8, 8}};
        assert_ready(mrw_preview_draw(preview, &scene, &test_error));
        assert_int_equal(host->totals->triangles, info.triangle_count);
        const mrw_mock_record *upload = test_host_record(host, MRW_COMMAND_WRITE_BUFFER, 0);
        REQUIRE(upload->size <= sizeof corners);
        memcpy(corners, upload->data, upload->size);
    }
    mrw_preview_destroy(preview);
    return read;
}

static bool read_text(test_host *host, const char *text)
{
    fixture_serve_room(host);
    fixture_serve_text(host, "room.obj", text);
    return read_room(host);
}

static bool same_corner(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y && a->z == b->z && a->s == b->s && a->t == b->t &&
           a->normal_x == b->normal_x && a->normal_y == b->normal_y && a->normal_z == b->normal_z;
}

#define assert_corner(index, ...) REQUIRE(same_corner(&corners[index], &(corner){__VA_ARGS__}))

HOST_TEST(a_corner_has_four_forms_and_may_count_backwards)
{
    assert_ok(read_text(host, SQUARE "vt 0.25 0.125\nvt 3\nvn 0 5 0\nf 1 2/1 3//1 -1/-1/-1\n"));
    assert_corner(0, 0, 0, 0, 0, 0, 0, 1, 1);
    assert_corner(1, 2, 0, 0, 0.25f, 0, 0, 1, 0.875f);
    assert_corner(2, 2, 2, 0, 0, 0, 1, 0, 1);
    assert_corner(5, 0, 2, 0, 3, 0, 1, 0, 1);
}

HOST_TEST(a_polygon_is_a_fan_with_the_normal_of_its_first_corners)
{
    assert_ok(read_text(host, SQUARE "v -1 1 7\nf 3 2 1 5 4\n"));
    assert_int_equal(info.triangle_count, 3);
    assert_corner(6, 2, 2, 0, 0, 0, 0, -1, 1);
    assert_corner(7, -1, 1, 7, 0, 0, 0, -1, 1);
    assert_corner(8, 0, 2, 0, 0, 0, 0, -1, 1);
    REQUIRE(info.bounds.min.x == -1 && info.bounds.max.z == 7);
}

HOST_TEST(a_bad_face_is_left_out_whole_and_counted)
{
    assert_ok(read_text(host, SQUARE "f 1 2 3\nf 1 2\nf 1 2 3 4 5\nf 0 1 2\nf -5 1 2\nf 1/1 2 3\n"
                                     "f 1//1 2 3\nf 1 2 x\nf 1 2 3.5\nf 1 2 4294967299\nf\n"));
    assert_int_equal(info.triangle_count, 1);
    assert_int_equal(info.bad_faces, 10);
    assert_contains(host->last_log, "room.obj: bad faces were left out: 10, the first on line 7");
}

HOST_TEST(faces_with_no_texture_are_not_drawn)
{
    assert_ok(read_text(host, "v 9 9 9\nf 1 1 1\n" SQUARE "f 2 3 4\nusemtl Sky\nf 1 2 3 4\n"
                              "usemtl unused\nusemtl wall\nf 3 4 5\nusemtl FLOOR\nf 5 4 3\n"));
    assert_int_equal(info.triangle_count, 3);
    assert_int_equal(info.texture_count, 2);
    assert_int_equal(info.untextured_triangles, 3);
    assert_int_equal(info.missing_textures, 1);
    assert_int_equal(host->totals->draw_calls, 2);
    REQUIRE(info.bounds.max.x == 2);
    assert_contains(host->last_log, "sky");
}

HOST_TEST(materials_are_drawn_in_the_order_of_their_first_use)
{
    assert_ok(read_text(host, "v 7 7 7\nusemtl wall\nf 1 1 1\n" SQUARE "f 2 3 4\n"));
    assert_int_equal(info.triangle_count, 2);
    assert_corner(0, 7, 7, 7, 0, 0, 0, 0, 1);
}

static void require_clean_result(test_host *host, const char *text)
{
    assert_ok(read_text(host, text));
    assert_int_equal(info.triangle_count, 1);
    assert_int_equal(info.bad_faces, 0);
    assert_corner(0, -0.1f, 1500, 0.5f, 0, 0, 0, 1, 1);
}

HOST_TEST(a_file_reads_the_same_however_it_was_saved)
{
    static const char *const texts[] = {
        "v -0.1 1500 0.5\nvn 0 0 1\nusemtl floor\nf 1//1 1 1\n",
        "\xEF\xBB\xBFv -0.1 1500 0.5\r\nvn 0 0 1\r\nusemtl floor\r\nf 1//1 1 1\r\n\x1A",
        "v -0.1 1500 0.5\rvn 0 0 1\rusemtl floor\rf 1//1 1 1",
        "V -1E-1 +1.5e+003 .5\nVN 0 0 1.\nUseMtl FLOOR\nF 1//1 1// 1/\n",
        "# C:\\maps\\\n\n \tv\t-0.1  1500 0.5 # note\nvn 0 0 1\nusemtl floor \nf 1//1 1 1 #\n",
        "v -0.1 1500 \\\r\n 0.5 1 0 0\nvn 0 0 1\nusemtl floor\nf 1//1\\\n1 1\n",
        ("mtllib a.mtl\no caf\xE9\nv -0.1000000000000000000000001 1500 0.5\nvp 1\nvn 0 0 1\n"
         "s off\n\xEF\xBB\xBFusemtl floor\nl 1 1\nf 1//1 1 1\n"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        require_clean_result(host, texts[i]);
}

HOST_TEST(numbers_do_not_follow_the_locale)
{
    test_enter_comma_locale();
    require_clean_result(host, "v -0.1 1.5e3 0.5\nvn 0 0 1\nusemtl floor\nf 1//1 1 1\n");
    test_leave_comma_locale();
}

HOST_TEST(a_bad_file_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "room.obj: it has no triangles"},
        {SQUARE "f 1 2 9\n", "from line 6"},
        {"\r\nv 1,5 2 3\r\n", "room.obj: line 2: \"1,5\" is not a finite number; write decimals"},
        {"v 1 2\n", "needs 3 numbers, and has 2"},
        {"v 1 nan 3\n", "\"nan\" is not"},
        {"vt 1e39\n", "\"1e39\" is not"},
        {"vn 1 2 1e\n", "\"1e\" is not"},
        {"vn 1 2 1.2.3\n", "\"1.2.3\" is not"},
        {"v\xC2\xA0"
         "1 2 3\n",
         "needs a plain space after \"v\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(read_text(host, cases[i][0]), MRW_ERROR_CORRUPT, cases[i][1]);
    fixture_serve(host, "room.obj", "\xFF\xFEv\0 \0", 6);
    assert_fails(read_room(host), MRW_ERROR_UNSUPPORTED, "UTF-16");
}

static bool read_repeated(test_host *host, const char *start, const char *format, unsigned count)
{
    char *text = malloc(strlen(start) + (size_t)count * 16 + 1), *end = text;
    REQUIRE(text);
    end += sprintf(end, "%s", start);
    for (unsigned i = 0; i < count; i++)
        end += snprintf(end, 16, format, i);
    bool read = read_text(host, text);
    free(text);
    return read;
}

HOST_TEST(a_file_past_a_limit_is_refused)
{
    assert_ok(read_repeated(host, SQUARE "f 1 2 3\n", "usemtl m%u\n", 1023));
    assert_fails(read_repeated(host, SQUARE, "usemtl m%u\n", 1024), MRW_ERROR_LIMIT,
                 "1024 materials");
    assert_fails(read_repeated(host, SQUARE "f 1 2", " 3", (1 << 19) + 1), MRW_ERROR_LIMIT,
                 "524288 triangles");
    assert_fails(read_repeated(host, "", "vt 0\n", (1 << 20) + 1), MRW_ERROR_LIMIT,
                 "line 1048577: it passes the limit of 1048576 points");

    fixture_serve_room(host);
    for (size_t i = 0; i < host->files.count; i++)
        host->files.files[i].size = (64u << 20) + 1;
    assert_fails(read_room(host), MRW_ERROR_LIMIT, "room.obj: it is too large");
}

HOST_TEST(only_plain_texture_lumps_count)
{
    fixture_serve_room(host);
    fixture_serve_wad(host, "room.wad",
                      WAD({.name = "floor", .type = 0x42}, {.name = "floor", .compression = 1}));
    assert_ok(read_room(host));
    assert_int_equal(info.missing_textures, 1);
}

HOST_TEST(a_name_may_fill_its_field_but_not_pass_it)
{
    fixture_serve_text(host, "room.obj",
                       SQUARE
                       "usemtl sixteen letters!\nf 1 2 3\nusemtl sixteen letters!!\nf 1 2 3");
    fixture_serve_wad(host, "room.wad", WAD({.name = "SIXTEEN LETTERS!"}));
    assert_ok(read_room(host));
    assert_int_equal(info.triangle_count, 1);
}

static bool read_damaged(test_host *host, size_t offset, uint32_t value)
{
    wad_file *wad = WAD({.name = "floor"});
    memcpy(wad->bytes + offset, &value, sizeof value);
    fixture_serve_wad(host, "room.wad", wad);
    return read_room(host);
}

HOST_TEST(a_damaged_wad_is_named_with_its_fault)
{
    const size_t width = WAD_FIRST_LUMP + 16, levels = width + 8, colors = levels + 16 + 340;
    const size_t entry = WAD({.name = "floor"})->size - 32;
    fixture_serve_room(host);
    assert_fails(read_damaged(host, 0, 0x32444157), MRW_ERROR_UNSUPPORTED,
                 "room.wad: it is a WAD2");
    assert_fails(read_damaged(host, 0, 0), MRW_ERROR_UNSUPPORTED, "not a WAD3");
    assert_fails(read_damaged(host, 4, 70000), MRW_ERROR_LIMIT, "70000 lumps");
    assert_fails(read_damaged(host, 8, UINT32_MAX), MRW_ERROR_CORRUPT, "its directory");
    assert_fails(read_damaged(host, entry, UINT32_MAX), MRW_ERROR_CORRUPT, "within its header");
    assert_fails(read_damaged(host, width, 0), MRW_ERROR_LIMIT,
                 "room.wad: texture floor: it is 0x");
    assert_fails(read_damaged(host, width, 2048), MRW_ERROR_CORRUPT, "within its pixels");
    assert_fails(read_damaged(host, levels, 0), MRW_ERROR_CORRUPT, "no pixels");
    assert_fails(read_damaged(host, levels + 12, UINT32_MAX), MRW_ERROR_CORRUPT, "its pixels");
    assert_fails(read_damaged(host, colors, 257), MRW_ERROR_CORRUPT, "257 colours");
}

HOST_TEST(no_cut_or_changed_byte_does_harm)
{
    fixture_serve_room(host);
    size_t size = WAD({.name = "floor"})->size, refused = 0;
    for (size_t i = 0; i + 4 <= size; i++) {
        refused += !read_damaged(host, i, 0xFFFFFFF0);
        refused += !read_damaged(host, i, 1100);
        fixture_serve(host, "room.wad", WAD({.name = "floor"})->bytes, i);
        assert_false(read_room(host));
    }
    assert_in_range(refused, 40, 200);

    const char text[] = "\xEF\xBB\xBF" SQUARE "vt 1e1 \\\r\n2\nvn 0 0 1\nf 1/1/1 2//1 -1/1\n";
    for (size_t i = 0; i < sizeof text - 5; i++) {
        fixture_serve_room(host);
        fixture_serve(host, "room.obj", text, i);
        assert_false(read_room(host));
    }
}

HOST_TEST(a_failed_load_keeps_the_backdrop)
{
    fixture_serve_room(host);
    mrw_preview *preview = fixture_open(host);
    assert_null(mrw_preview_get_backdrop(preview));
    assert_ok(mrw_preview_set_backdrop(preview, &fixture_room, &test_error));
    mrw_backdrop_desc other = {"room.obj", (const char *const[]){"room.wad", "gone.wad"}, 2};
    assert_fails(mrw_preview_set_backdrop(preview, &other, &test_error), MRW_ERROR_NOT_FOUND,
                 "gone.wad");
    other.wad_count = 65;
    assert_fails(mrw_preview_set_backdrop(preview, &other, &test_error), MRW_ERROR_LIMIT,
                 "65 WADs");
    assert_int_equal(mrw_preview_get_backdrop(preview)->triangle_count, 2);
    assert_ok(mrw_preview_set_backdrop(preview, NULL, &test_error));
    assert_null(mrw_preview_get_backdrop(preview));
    mrw_preview_destroy(preview);
}

HOST_TEST(a_backdrop_keeps_no_room_to_spare)
{
    /* Their corners just pass a power of two. */
    enum {
        TRIANGLES = 5462
    };
    static char text[sizeof SQUARE + TRIANGLES * sizeof "f 1 2 3\n"] = SQUARE;
    for (size_t i = 0, length = strlen(text); i < TRIANGLES; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "f 1 2 3\n");
    fixture_serve_room(host);
    fixture_serve_text(host, "room.obj", text);
    mrw_preview *preview = fixture_open(host);
    size_t before = host->memory.live_bytes, needed = sizeof(corner) * 3 * TRIANGLES;
    assert_ok(mrw_preview_set_backdrop(preview, &fixture_room, &test_error));
    assert_in_range(host->memory.live_bytes - before, needed, needed + 4096);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_further_texture_costs_a_draw_its_place_and_no_binding)
{
    static const char *const texts[] = {SQUARE "f 1 2 3\n",
                                        SQUARE "f 1 2 3\nusemtl wall\nf 1 2 3\n"};
    const mrw_preview_scene scene = {.viewport = {0, 0, 8, 8}};
    uint64_t bytes[2];
    fixture_serve_room(host);
    mrw_preview *preview = fixture_open(host);
    for (int i = 0; i < 2; i++) {
        fixture_serve_text(host, "room.obj", texts[i]);
        assert_ok(mrw_preview_set_backdrop(preview, &fixture_room, &test_error));
        assert_ready(mrw_preview_draw(preview, &scene, &test_error));
        test_host_reset(host);
        assert_ready(mrw_preview_draw(preview, &scene, &test_error));
        assert_int_equal(host->totals->draw_calls, i + 1);
        assert_int_equal(host->totals->calls[MRW_COMMAND_USE_PROGRAM], 1);
        assert_int_equal(host->totals->calls[MRW_COMMAND_BIND_TEXTURE], 1);
        bytes[i] = host->totals->bytes_uploaded;
    }
    assert_int_equal(bytes[1] - bytes[0], 8 * sizeof(float));
    mrw_preview_destroy(preview);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_has_four_forms_and_may_count_backwards),
        cmocka_unit_test(a_polygon_is_a_fan_with_the_normal_of_its_first_corners),
        cmocka_unit_test(a_bad_face_is_left_out_whole_and_counted),
        cmocka_unit_test(faces_with_no_texture_are_not_drawn),
        cmocka_unit_test(materials_are_drawn_in_the_order_of_their_first_use),
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(numbers_do_not_follow_the_locale),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_cause),
        cmocka_unit_test(a_file_past_a_limit_is_refused),
        cmocka_unit_test(only_plain_texture_lumps_count),
        cmocka_unit_test(a_name_may_fill_its_field_but_not_pass_it),
        cmocka_unit_test(a_damaged_wad_is_named_with_its_fault),
        cmocka_unit_test(no_cut_or_changed_byte_does_harm),
        cmocka_unit_test(a_failed_load_keeps_the_backdrop),
        cmocka_unit_test(a_backdrop_keeps_no_room_to_spare),
        cmocka_unit_test(a_further_texture_costs_a_draw_its_place_and_no_binding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
