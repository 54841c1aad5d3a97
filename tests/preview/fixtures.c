#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 16

const mrw_backdrop_desc fixture_room = {"room.obj", (const char *const[]){"room.wad"}, 1};

static const mrw_preview_model both_models[] = {
    {.path = "a.mdl", .origin = {20, 0, 0}},
    {.path = "b.mdl", .origin = {10, 0, 0}, .camera_space = true}};

const mrw_preview_scene fixture_full_scene = {.viewport = {0, 0, 64, 64},
                                              .to_texture = true,
                                              .models = both_models,
                                              .model_count = 2,
                                              .obstacle = true,
                                              .highlight = true,
                                              .pointer_x = 31,
                                              .pointer_y = 33};

bool fixture_check_status(mrw_preview_status actual, mrw_preview_status expected)
{
    assert_int_equal(actual, expected);
    return false;
}

static void append(wad_file *wad, const void *data, size_t size)
{
    REQUIRE(wad->size + size <= sizeof wad->bytes);
    memcpy(wad->bytes + wad->size, data, size);
    wad->size += size;
}

static void append_name(wad_file *wad, const char *name)
{
    char field[16] = {0};
    memcpy(field, name, strnlen(name, sizeof field));
    append(wad, field, sizeof field);
}

static void append_texture(wad_file *wad, const wad_lump *lump)
{
    static const uint8_t indices[] = {0, 1, 2, 255};
    append_name(wad, lump->name);
    append(wad, (uint32_t[]){SIDE, SIDE, 40, 40 + 256, 40 + 256 + 64, 40 + 256 + 64 + 16}, 24);
    for (int side = SIDE; side >= SIDE / 8; side /= 2) {
        for (int i = 0; i < side * side; i++)
            append(wad, &indices[i / side * 2 / side * 2 + i % side * 2 / side], 1);
    }
    mrw_rgb palette[256] = {0};
    for (int i = 0; i < 4; i++)
        palette[indices[i]] = lump->quarters[i];
    append(wad, &(uint16_t){256}, 2);
    append(wad, palette, sizeof palette);
}

wad_file *fixture_write_wad(const wad_lump *lumps, size_t count)
{
    static wad_file wad;
    wad.size = WAD_FIRST_LUMP;
    for (size_t i = 0; i < count; i++)
        append_texture(&wad, &lumps[i]);
    uint32_t lump_size = (uint32_t)((wad.size - WAD_FIRST_LUMP) / count);
    memcpy(wad.bytes, (char[]){'W', 'A', 'D', '3'}, 4);
    memcpy(wad.bytes + 4, (uint32_t[]){(uint32_t)count, (uint32_t)wad.size}, 8);
    for (uint32_t i = 0; i < count; i++) {
        append(&wad, (uint32_t[]){WAD_FIRST_LUMP + i * lump_size, lump_size, lump_size}, 12);
        append(&wad, (uint8_t[4]){lumps[i].type ? lumps[i].type : 0x43, lumps[i].compression}, 4);
        append_name(&wad, lumps[i].name);
    }
    return &wad;
}

void fixture_serve(test_host *host, const char *name, const void *data, size_t size)
{
    sample_files *files = &host->files;
    size_t i = 0;
    while (i < files->count && strcmp(files->files[i].name, name) != 0)
        i++;
    REQUIRE(i < COUNT_OF(files->files));
    if (i == files->count)
        files->files[files->count++] = (mrw_memory_file){.name = strdup(name)};
    void *copy = malloc(size + 1);
    REQUIRE(copy);
    free((void *)files->files[i].data);
    files->files[i].data = memcpy(copy, data, size);
    files->files[i].size = size;
}

void fixture_serve_text(test_host *host, const char *name, const char *text)
{
    fixture_serve(host, name, text, strlen(text));
}

void fixture_serve_wad(test_host *host, const char *name, const wad_file *wad)
{
    fixture_serve(host, name, wad->bytes, wad->size);
}

void fixture_serve_model(test_host *host, sample_model model)
{
    sample_files written = test_write_triangle(model);
    for (size_t i = 0; i < written.count; i++)
        fixture_serve(host, written.files[i].name, written.files[i].data, written.files[i].size);
    sample_files_free(&written);
}

void fixture_serve_room(test_host *host)
{
    const sample_texture skin = {.name = "skin.bmp"};
    fixture_serve_model(host,
                        (sample_model){.name = "a.mdl", .textures = &skin, .texture_count = 1});
    fixture_serve_model(host, (sample_model){.name = "b.mdl", .texture_companion = true});
    fixture_serve_text(host, "room.obj",
                       "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl floor\nf 1 2 3 4\n");
    fixture_serve_wad(host, "room.wad", WAD({.name = "floor"}, {.name = "wall"}));
}

mrw_preview *fixture_open(test_host *host)
{
    mrw_preview *preview = mrw_preview_create(host->renderer, &test_error);
    assert_ok(preview);
    return preview;
}

mrw_preview_status fixture_draw(test_host *host, mrw_preview *preview, const char *path)
{
    mrw_preview_scene scene = {
        .viewport = {0, 0, 64, 64}, .models = &(mrw_preview_model){.path = path}, .model_count = 1};
    test_host_reset(host);
    return mrw_preview_draw(preview, &scene, &test_error);
}
