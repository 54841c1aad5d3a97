/* Decoding images, and their cache. */
#include "game.h"

#include <marrow/authoring.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A header for 32 bits a pixel. Type 10 has runs, and flag 0x20 puts the top row first. */
#define TARGA(type, width, height, flags)                                                          \
    0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, (width)&255, (width) >> 8, (height)&255, (height) >> 8, \
        32, (flags) | 8

#define STOCK "materials/surfaces/brass.png"

static mrw_model_id gun_with_pattern(test_host *host, const char *path)
{
    char text[512];
    snprintf(text, sizeof text, ON_SLIDE(FINISH("'uPattern': {'texture': '%s'}")), path);
    return game_gun(host, text);
}

static const mrw_material_image *pattern_of(test_host *host, mrw_model_id gun)
{
    return surface_image(game_surface(host, gun, SLIDE), "uPattern");
}

static uint8_t red_of(test_host *host, mrw_model_id gun)
{
    const mrw_material_image *image = pattern_of(host, gun);
    REQUIRE(image);
    return image->pixels.rgba[0];
}

static const mrw_material_image *decode(test_host *host, const void *data, size_t size)
{
    game_put(host, "a.tga", data, size);
    return pattern_of(host, gun_with_pattern(host, "a.tga"));
}

static void assert_refused(test_host *host, const void *data, size_t size, const char *words)
{
    assert_null(decode(host, data, size));
    assert_contains(host->last_log, "a.tga: ");
    assert_contains(host->last_log, words);
    assert_one_fault(host, ON_SLIDE(FINISH("'uPattern': {'texture': 'a.tga'}")), MRW_FAULT_IMAGE,
                     words);
}

HOST_TEST(every_kind_of_targa_gives_rgba_with_the_top_row_first)
{
    static const uint8_t expected[] = {3, 2, 1, 4, 3, 2, 1, 4, 7, 6, 5, 8};
    static const uint8_t downward[] = {TARGA(2, 1, 3, 0x20), 1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7, 8};
    static const uint8_t upward[] = {TARGA(2, 1, 3, 0), 5, 6, 7, 8, 1, 2, 3, 4, 1, 2, 3, 4};
    static const uint8_t runs[] = {TARGA(10, 1, 3, 0x20), 0x81, 1, 2, 3, 4, 0, 5, 6, 7, 8};
    const mrw_memory_file files[] = {
        {"", downward, sizeof downward}, {"", upward, sizeof upward}, {"", runs, sizeof runs}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const mrw_material_image *image = decode(host, files[i].data, files[i].size);
        REQUIRE(image && image->pixels.width == 1 && image->pixels.height == 3);
        assert_memory_equal(image->pixels.rgba, expected, sizeof expected);
        for (size_t size = 18; size < files[i].size; size++)
            assert_refused(host, files[i].data, size, "cut short");
    }
}

HOST_TEST(a_grey_png_under_an_accented_path_is_opaque_grey)
{
    game_put_png(host, "mat\xC3\xA9riaux/\xD0\xB6.PNG", 3, 2, 77);
    const mrw_material_image *image =
        pattern_of(host, gun_with_pattern(host, "mat\\u00e9riaux/\xD0\xB6.PNG"));
    REQUIRE(image && image->pixels.width == 3 && image->pixels.height == 2);
    assert_memory_equal(image->pixels.rgba + 20, ((uint8_t[]){77, 77, 77, 255}), 4);
}

HOST_TEST(an_image_is_refused_by_its_header_alone_past_4096_squared)
{
    static const uint8_t targa[] = {TARGA(2, 4097, 4096, 0)};
    assert_refused(host, targa, sizeof targa,
                   "it is 4097x4096; an image may have at most 16777216");
    assert_refused(host, "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0", 24, "it is 65536x65536");
    game_put_png(host, "b.png", 2048, 512, 5);
    assert_int_equal(red_of(host, gun_with_pattern(host, "b.png")), 5);
}

HOST_TEST(a_file_that_is_no_usable_image_says_what_it_is)
{
    assert_refused(host, "", 0, "not a PNG or TGA");
    assert_refused(host, "\xFF\xD8\xFF\xE0 and so on", 14, "a JPEG file under another name");
    assert_refused(host, "\x89PNG\r\n\x1A\n\0\0\0\4CgBIP\0 \2CRC!", 24, "Apple");
    game_put_png(host, "whole.png", 8, 8, 1);
    const mrw_memory_file *whole = &host->files.files[host->files.count - 1];
    assert_refused(host, whole->data, whole->size - 20, "cut short");
    void *huge = calloc((80 << 20) + 1, 1);
    assert_refused(host, huge, (80 << 20) + 1, "too large");
    free(huge);
}

HOST_TEST(a_png_may_have_an_empty_chunk_of_pixels)
{
    static const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0CRC!"
                              "\0\0\0\0IDATCRC!\0\0\0\rIDAT\x78\1\1\2\0\xFD\xFF\0*SUM!CRC!"
                              "\0\0\0\0IENDCRC!";
    const mrw_material_image *image = decode(host, png, sizeof png - 1);
    REQUIRE(image && image->pixels.rgba[0] == '*');
}

/* Bits go in from the low end of each byte. */
static void put_bits(uint8_t *bytes, size_t *position, unsigned bits, int count)
{
    for (int i = 0; i < count; i++, ++*position)
        bytes[*position / 8] |= (uint8_t)((bits >> i & 1) << *position % 8);
}

/* A PNG of one black pixel, whose data goes on with `runs` times 258 more zeros. */
static const mrw_material_image *decode_padded_png(test_host *host, size_t runs)
{
    static const char start[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0CRC!"
                                "sizeIDAT\x78\x01";
    static const char end[] = "SUM!CRC!\0\0\0\0IENDCRC!";
    uint8_t *png = calloc(runs * 2 + 128, 1);
    REQUIRE(png);
    memcpy(png, start, sizeof start);
    size_t position = (sizeof start - 1) * 8;
    put_bits(png, &position, 0x3, 3);  /* the last block, with the fixed codes */
    put_bits(png, &position, 0x0C, 8); /* a zero */
    for (size_t i = 0; i < runs; i++)
        put_bits(png, &position, 0xA3, 13); /* 258 bytes from one back */
    size_t size = (position + 14) / 8, chunk = size + 4 - 41;
    memcpy(png + size, end, sizeof end);
    for (int i = 0; i < 4; i++)
        png[36 - i] = (uint8_t)(chunk >> 8 * i);
    const mrw_material_image *image = decode(host, png, size + sizeof end - 1);
    free(png);
    return image;
}

HOST_TEST(a_tiny_png_that_inflates_without_end_is_given_up)
{
    assert_non_null(decode_padded_png(host, 100));
    assert_null(decode_padded_png(host, 200000));
    assert_contains(host->last_log, "damaged");
}

HOST_TEST(a_failure_is_remembered_until_a_reload_or_the_next_map)
{
    mrw_model_id gun = gun_with_pattern(host, "a.png");
    game_material(host, FINISH("'uPattern': {'texture': 'a.png'}"));
    assert_null(pattern_of(host, gun));
    game_put_png(host, "a.png", 1, 1, 10);
    assert_null(pattern_of(host, gun));
    assert_int_equal(host->opens, 2 + GUN_PROBES);
    assert_int_equal(host->log_count, 1);
    mrw_reload_materials(host->renderer, "A.PNG");
    assert_int_equal(red_of(host, gun), 10);
    assert_int_equal(host->opens, 3 + 2 * GUN_PROBES);

    game_put(host, "a.png", "", 0);
    mrw_reload_materials(host->renderer, NULL);
    assert_null(pattern_of(host, gun));
    game_put_png(host, "a.png", 1, 1, 20);
    mrw_change_map(host->renderer);
    assert_int_equal(red_of(host, mrw_model_load(host->renderer, GUN, NULL)), 20);
}

HOST_TEST(materials_share_an_image)
{
    game_put_png(host, "a.png", 1, 1, 10);
    mrw_model_id gun = game_gun(
        host, DOCUMENT("'slide.bmp': " FINISH(
                  "'uPattern': {'texture': 'a.png'}") ", "
                                                      "'grip.bmp': " FINISH(
                                                          "'uWearMap': {'texture': 'a.png'}")));
    assert_int_equal(red_of(host, gun), 10);
    assert_ptr_equal(surface_image(game_surface(host, gun, GRIP), "uWearMap"),
                     pattern_of(host, gun));
    assert_int_equal(host->opens, 2 + GUN_PROBES);
}

HOST_TEST(a_stock_image_stands_in_only_for_a_file_that_the_game_lacks)
{
    static uint8_t generated[MRW_STOCK_IMAGE_BYTES];
    assert_ok(mrw_stock_image_generate((uint32_t)mrw_stock_image_find(STOCK), generated, NULL,
                                       &test_error));
    const mrw_material_image *image = pattern_of(host, gun_with_pattern(host, STOCK));
    REQUIRE(image && image->pixels.width == 512 && image->pixels.height == 512);
    assert_int_equal(memcmp(image->pixels.rgba, generated, sizeof generated), 0);
    assert_int_equal(host->log_count, 0);

    game_put_png(host, STOCK, 1, 1, 33);
    assert_int_equal(red_of(host, gun_with_pattern(host, STOCK)), 33);
    game_put(host, STOCK, "junk", 4);
    assert_null(pattern_of(host, gun_with_pattern(host, STOCK)));
    assert_null(pattern_of(host, gun_with_pattern(host, "materials/surface/brass.png")));
    assert_contains(host->last_log, "did you mean " STOCK "?");
}

HOST_TEST(the_material_directory_goes_before_an_images_path)
{
    game_put_png(host, "a.png", 1, 1, 10);
    game_put_png(host, "game/a.png", 1, 1, 20);
    mrw_model_id gun = gun_with_pattern(host, "a.png");
    assert_int_equal(red_of(host, gun), 10);
    assert_ok(mrw_set_material_directory(host->renderer, "game", &test_error));
    assert_int_equal(red_of(host, gun), 20);
}

static void add_red(void *sum, mrw_material_image *image)
{
    *(int *)sum += image->pixels.rgba[0];
}

HOST_TEST(drawing_is_told_before_pixels_are_freed)
{
    int retired = 0, walked = 0;
    mrw_image_cache *images = &host->renderer->materials.images;
    images->retire = add_red;
    images->visitor_user = &retired;
    game_put_png(host, "a.png", 1, 1, 10);
    mrw_model_id gun = gun_with_pattern(host, "a.png");
    red_of(host, gun);
    mrw_images_each(images, add_red, &walked);
    assert_int_equal(walked, 10);

    mrw_reload_materials(host->renderer, GUN_DOCUMENT);
    red_of(host, gun);
    assert_int_equal(retired, 0);
    mrw_reload_materials(host->renderer, "a.png");
    assert_int_equal(retired, 10);
    red_of(host, gun);
    mrw_change_map(host->renderer);
    assert_int_equal(retired, 20);
}

/* Paths that differ in case are images of their own, and the host opens one file for them all. */
static const mrw_material_image *show_spelling(test_host *host, mrw_model_id gun, int spelling,
                                               mrw_material_id *material)
{
    char path[] = "abcdefg.png";
    for (int i = 0; i < 7; i++)
        path[i] = (char)(path[i] ^ (spelling >> i & 1) << 5);
    *material = game_material(host, FINISH(""));
    assert_ok(mrw_material_set_image(host->renderer, *material, "uPattern", path, &test_error));
    const mrw_surface *const *surfaces =
        mrw_materials_choose(&host->renderer->materials, gun, 0, (mrw_material_id[2]){*material});
    REQUIRE(surfaces);
    return surface_image(surfaces[SLIDE], "uPattern");
}

HOST_TEST(images_in_use_are_halved_past_256_mebibytes_and_idle_ones_make_room)
{
    game_put_png(host, "abcdefg.png", 1024, 1024, 1);
    mrw_model_id gun = game_gun(host, NULL);
    mrw_material_id last, refused;
    for (int i = 0; i < 64 + 17; i++)
        assert_int_equal(show_spelling(host, gun, i, &last)->pixels.width, 1024);
    assert_int_equal(show_spelling(host, gun, 81, &refused)->pixels.width, 512);
    assert_contains(host->last_log, "pass 256 MiB (it is drawn at 512x512)");

    /* As if a hundred more had been read. */
    size_t *bytes = &host->renderer->materials.images.bytes, others = (384 << 20) - *bytes;
    *bytes += others;
    assert_null(show_spelling(host, gun, 82, &refused));
    assert_contains(host->last_log, "384 MiB");
    mrw_material_destroy(host->renderer, last);
    assert_non_null(show_spelling(host, gun, 83, &last));
    *bytes -= others;
}

HOST_TEST(thousands_of_images_are_each_kept_once_and_none_is_far_down_a_chain)
{
    const mrw_hash_table *table = &host->renderer->materials.images.by_path;
    for (int i = 0; i < 2 * 4096; i++) {
        char path[] = "abcdefghijkl.png";
        for (int letter = 0; letter < 12; letter++)
            path[letter] = (char)(path[letter] ^ (i >> letter & 1) << 5);
        mrw_material_id material = game_material(host, FINISH(""));
        assert_ok(mrw_material_set_image(host->renderer, material, "uPattern", path, &test_error));
    }
    assert_int_equal(table->count, 4096);
    for (uint32_t i = 0; i < table->bucket_count; i++) {
        int length = 0;
        for (const mrw_hash_link *link = table->buckets[i]; link; link = link->next)
            length++;
        assert_true(length <= 12);
    }
}

/* White with its alpha bit set, twice, and then blue without. */
HOST_TEST(a_16_bit_targa_keeps_the_alpha_bit_that_it_declares)
{
#define SMALL_TARGA(map, type, bits)                                                               \
    0, map, type, 0, 0, 2 * (map), 0, 16 * (map), 0, 0, 0, 0, 3, 0, 1, 0, bits, 0x21
    uint8_t plain[] = {SMALL_TARGA(0, 2, 16), 255, 255, 255, 255, 31, 0};
    uint8_t runs[] = {SMALL_TARGA(0, 10, 16), 0x81, 255, 255, 0, 31, 0};
    uint8_t mapped[] = {SMALL_TARGA(1, 1, 8), 31, 0, 255, 255, 1, 1, 0};
    const mrw_memory_file files[] = {
        {"", plain, sizeof plain}, {"", runs, sizeof runs}, {"", mapped, sizeof mapped}};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        const mrw_memory_file *file = &files[i / 2];
        ((uint8_t *)file->data)[17] = i % 2 ? 0x20 : 0x21;
        const uint8_t expected[] = {255, 255, 255, 255, 255, 255,
                                    255, 255, 0,   0,   255, i % 2 ? 255 : 0};
        const mrw_material_image *image = decode(host, file->data, file->size);
        REQUIRE(image);
        assert_memory_equal(image->pixels.rgba, expected, sizeof expected);
    }
}

TEST(a_bare_renderer_has_no_stock_images)
{
    static const char document[] =
        "{\"version\": 1, \"materials\": {\"a\": {\"program\": \"weapon_finish\", "
        "\"params\": {\"uPattern\": {\"texture\": \"" STOCK "\"}}}}}";
    mrw_check_desc check = {.path = "a.mat", .data = document, .size = strlen(document)};
    mrw_renderer *usual = mrw_renderer_create(NULL, NULL);
    mrw_renderer *bare = mrw_renderer_create_bare(NULL, NULL);
    assert_ok(mrw_check_materials(usual, &check, &test_error));
    assert_false(mrw_check_materials(bare, &check, &test_error));
    assert_contains(test_error.message, STOCK ": the game has no such file");
    mrw_renderer_destroy(usual);
    mrw_renderer_destroy(bare);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_targa_gives_rgba_with_the_top_row_first),
        cmocka_unit_test(a_grey_png_under_an_accented_path_is_opaque_grey),
        cmocka_unit_test(an_image_is_refused_by_its_header_alone_past_4096_squared),
        cmocka_unit_test(a_file_that_is_no_usable_image_says_what_it_is),
        cmocka_unit_test(a_png_may_have_an_empty_chunk_of_pixels),
        cmocka_unit_test(a_tiny_png_that_inflates_without_end_is_given_up),
        cmocka_unit_test(a_failure_is_remembered_until_a_reload_or_the_next_map),
        cmocka_unit_test(materials_share_an_image),
        cmocka_unit_test(a_stock_image_stands_in_only_for_a_file_that_the_game_lacks),
        cmocka_unit_test(the_material_directory_goes_before_an_images_path),
        cmocka_unit_test(drawing_is_told_before_pixels_are_freed),
        cmocka_unit_test(images_in_use_are_halved_past_256_mebibytes_and_idle_ones_make_room),
        cmocka_unit_test(thousands_of_images_are_each_kept_once_and_none_is_far_down_a_chain),
        cmocka_unit_test(a_16_bit_targa_keeps_the_alpha_bit_that_it_declares),
        cmocka_unit_test(a_bare_renderer_has_no_stock_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
