/* What differs on Windows: files, the clock, the C library, and finding and calling GL. */
#include "../proxy/check.h"
#include "bitmap_context.h"

#include "client/platform.h"

#include <marrow/marrow.h>
#include <samples.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include <GL/gl.h>

enum {
    SIDE = 96
};

#define CHECK_OK(call) CHECK(call, error.message)
static mrw_error error;

static void save_player(void)
{
    CHECK(platform_make_folder("models") && platform_make_folder("models"), "models");
    sample_files player = sample_player(0);
    FILE *file = fopen("models/player.mdl", "wb");
    CHECK(file && fwrite(player.files[0].data, player.files[0].size, 1, file) == 1, "player.mdl");
    CHECK(fclose(file) == 0, "player.mdl");
    sample_files_free(&player);
}

static bool loads(mrw_renderer *renderer, const char *path)
{
    return !mrw_model_is_null(mrw_model_load(renderer, path, &error));
}

static void files_are_found_in_any_spelling_and_only_below_the_root(void)
{
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.directory = "."}, &error);
    CHECK_OK(renderer);
    CHECK_OK(loads(renderer, "MODELS\\Player.MDL"));
    CHECK_OK(!loads(renderer, "models/nobody.mdl") && error.code == MRW_ERROR_NOT_FOUND);
    CHECK_OK(!loads(renderer, "models") && strstr(error.message, "folder"));
    CHECK_OK(!loads(renderer, "..\\windows\\models\\player.mdl"));
    CHECK_OK(strstr(error.message, "leads out"));
    mrw_renderer_destroy(renderer);
}

static void json_is_read_alike_under_a_decimal_comma(void)
{
    CHECK(setlocale(LC_NUMERIC, "German") && *localeconv()->decimal_point == ',', "German");
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){0}, &error);
    CHECK_OK(renderer);
    mrw_material_id material = mrw_material_parse(
        renderer, "{\"program\": \"studio\", \"params\": {\"uNoise\": 0.25}}", &error);
    CHECK_OK(!mrw_material_is_null(material));
    mrw_parameter_value value;
    CHECK_OK(mrw_material_get_value(renderer, material, "uNoise", &value, &error));
    CHECK(value.numbers[0] == 0.25f, "uNoise");
    mrw_renderer_destroy(renderer);
    setlocale(LC_NUMERIC, "C");
}

static bool save_noise(mrw_edit *edit, float noise)
{
    CHECK_OK(mrw_edit_set_scalar(edit, "uNoise", noise, &error));
    return mrw_edit_save(edit, NULL, &error);
}

static void a_save_replaces_the_document_unless_it_is_in_use(void)
{
    remove("models/player.mat");
    setlocale(LC_NUMERIC, "German");
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.directory = "."}, &error);
    mrw_edit_desc desc = {.model = mrw_model_load(renderer, "MODELS\\player.mdl", &error)};
    mrw_edit *edit = mrw_edit_create(renderer, &desc, &error);
    CHECK_OK(edit && mrw_edit_select(edit, (uint32_t[]){0}, 1, &error));
    CHECK_OK(mrw_edit_set_program(edit, "studio", &error));
    CHECK_OK(save_noise(edit, 0.5f) && save_noise(edit, 0.1f));

    char text[256] = "";
    FILE *in_use = fopen("models/player.mat", "rb");
    CHECK_OK(in_use && !save_noise(edit, 1) && strstr(error.message, "replacing it failed"));
    CHECK(fread(text, 1, sizeof text - 1, in_use) && strstr(text, "\"uNoise\": 0.1\n"), text);
    fclose(in_use);
    WIN32_FIND_DATAA found;
    CHECK(FindFirstFileA("models/*.tmp", &found) == INVALID_HANDLE_VALUE, found.cFileName);
    mrw_edit_destroy(edit);
    mrw_renderer_destroy(renderer);
    remove("models/player.mat");
    setlocale(LC_NUMERIC, "C");
}

static void the_clock_counts_nanoseconds(void)
{
    uint64_t start = mrw_clock_ns();
    Sleep(40);
    CHECK(mrw_clock_ns() - start >= 20000000, "a sleep of 40 ms");
}

static void make_context(void)
{
    CHECK(!platform_current_gl_context(NULL), "no context");
    HGLRC context = make_bitmap_context(SIDE, SIDE);
    CHECK(platform_current_gl_context(NULL) == context, "the context");
}

static void draw_three_players(bool only_gl33, uint32_t picture[SIDE][SIDE])
{
    mrw_gl_desc gl = {.get_proc_address = platform_find_gl_function,
                      .get_current_context = platform_current_gl_context,
                      .only_gl33 = only_gl33};
    mrw_backend *backend = mrw_gl_create(&gl, &error);
    CHECK_OK(backend);
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.backend = backend}, &error);
    CHECK_OK(renderer);
    mrw_model_id model = mrw_model_load(renderer, "models/player.mdl", &error);
    CHECK_OK(!mrw_model_is_null(model));

    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    mrw_camera_desc view = {.origin = {96, 0, 48}, .angles = {0, 180, 0}, .fov_y = 90, .aspect = 1};
    mrw_pass_desc pass = {.camera = mrw_camera_perspective(&view)};
    CHECK_OK(mrw_begin_pass(renderer, &pass, &error));
    for (int i = -1; i <= 1; i++) {
        mrw_transform bones[MRW_MAX_BONES];
        mrw_pose_desc pose = {.model = model, .origin = {0, 64.0f * (float)i, 0}};
        mrw_draw_desc draw = {.model = model, .bones = bones, .light = {.ambient = 128}};
        CHECK_OK(mrw_pose_evaluate(renderer, &pose, bones, &error));
        CHECK_OK(mrw_draw(renderer, &draw, &error));
    }
    CHECK_OK(mrw_end_pass(renderer, &error));
    CHECK(mrw_get_stats(renderer)->draw_calls == 1, "three players");

    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    mrw_renderer_destroy(renderer);
    mrw_gl_destroy(backend);
    CHECK(glGetError() == GL_NO_ERROR, "GL");
}

static void models_are_drawn_through_wgl(void)
{
    static uint32_t picture[SIDE][SIDE], gl33_picture[SIDE][SIDE];
    make_context();
    CHECK(!platform_find_gl_function(NULL, "glNoSuchFunction"), "an unknown name");
    draw_three_players(false, picture);
    draw_three_players(true, gl33_picture);

    /* At this distance a pixel is two units, and the middle row crosses their chests. */
    for (int step = -2; step <= 2; step++)
        CHECK((picture[SIDE / 2][SIDE / 2 + 16 * step] != 0) == (step % 2 == 0), "the middle row");
    CHECK(memcmp(picture, gl33_picture, sizeof picture) == 0, "GL 3.3");
}

int main(void)
{
    save_player();
    RUN(files_are_found_in_any_spelling_and_only_below_the_root);
    RUN(json_is_read_alike_under_a_decimal_comma);
    RUN(a_save_replaces_the_document_unless_it_is_in_use);
    RUN(the_clock_counts_nanoseconds);
    RUN(models_are_drawn_through_wgl);
    return 0;
}
