#include "stage.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

stage_state stage;

static struct {
    mrw_renderer_desc desc;
    mrw_renderer *renderer;
} kept[12];
static size_t kept_count;

/* OSMesa never frees the window buffer that it makes for a context. Its stacks have no symbols, so
 * the library is the narrowest thing to name. Marrow's own memory is not allocated inside it. */
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libOSMesa.so\n";
}

/* GCC 12's runtime guesses the size of a loaded library's thread-local block. For one address in
 * 256 it guesses wrongly, and crashes in its own scan. Leaks are found as well without
 * the guess. */
const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)

static GLADapiproc find_function(void *offscreen, const char *name)
{
    return mrw_offscreen_get_proc_address(offscreen, name);
}

static bool create_context(void)
{
    stage.offscreen = mrw_offscreen_create(&stage.variant, &test_error);
    return stage.offscreen && gladLoadGLContextUserPtr(&stage.gl, find_function, stage.offscreen);
}

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void stage_open(int argc, char **argv)
{
    if (argc != 2)
        give_up("Name a variant: osmesa|egl, then -core|-compatibility, then -only33|-true33 or "
                "nothing, then -msaa or nothing.");
    const char *name = argv[1];
    bool egl = strstr(name, "egl"), core = strstr(name, "core");
    stage.variant = (mrw_offscreen_desc){
        .width = STAGE_SIDE,
        .height = STAGE_SIDE,
        .samples = strstr(name, "msaa") ? 4 : 0,
        .api = egl ? MRW_OFFSCREEN_EGL : MRW_OFFSCREEN_OSMESA,
        .profile = core ? MRW_GL_PROFILE_CORE : MRW_GL_PROFILE_COMPATIBILITY,
        .only_gl33 = strstr(name, "only33"),
    };
    if (!dlopen(egl ? "libEGL.so.1" : "libOSMesa.so.8", RTLD_NOW))
        test_skip_program(dlerror());
    if (!create_context())
        give_up(test_error.message);

    GLint profile = 0;
    stage.gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    bool version_fits = strstr(name, "true33") ? !stage.gl.VERSION_4_0 : stage.gl.VERSION_4_3;
    if (!version_fits || core != (profile == GL_CONTEXT_CORE_PROFILE_BIT))
        give_up("The context is not of the version and profile that the variant names.");
}

int stage_reset(void **state)
{
    (void)state;
    assert_ok(mrw_offscreen_make_current(stage.offscreen, &test_error));
    stage.pass = (mrw_pass_desc){.camera = stage_camera((mrw_vec3){0, 0, STAGE_EYE_HEIGHT})};
    stage.background = (mrw_rgb){0, 0, 0};
    stage_use_shading(MRW_SHADING_GOLDSRC);
    return 0;
}

int stage_close(void **state)
{
    (void)state;
    for (size_t i = 0; i < kept_count; i++)
        mrw_renderer_destroy(kept[i].renderer);
    mrw_offscreen_destroy(stage.offscreen);
    return 0;
}

static mrw_renderer *find_renderer(mrw_renderer_desc desc)
{
    for (size_t i = 0; i < kept_count; i++) {
        const mrw_renderer_desc *other = &kept[i].desc;
        if (other->shading == desc.shading && other->filter == desc.filter &&
            other->mipmaps == desc.mipmaps && other->queue_budget == desc.queue_budget)
            return kept[i].renderer;
    }
    REQUIRE(kept_count < COUNT_OF(kept));
    mrw_renderer *renderer = mrw_renderer_create(&desc, &test_error);
    assert_ok(renderer);
    kept[kept_count].desc = desc;
    kept[kept_count++].renderer = renderer;
    return renderer;
}

void stage_use(mrw_renderer_desc desc)
{
    stage.renderer = find_renderer(desc);
    stage.shading = desc.shading;
    mrw_disconnect(stage.renderer);
    assert_ok(
        mrw_set_backend(stage.renderer, mrw_offscreen_get_backend(stage.offscreen), &test_error));
    assert_ok(mrw_set_gamma(stage.renderer, NEUTRAL_GAMMA, &test_error));
    assert_ok(mrw_set_shell_image(stage.renderer, NULL, 0, 0, &test_error));
    assert_ok(mrw_set_schedule(stage.renderer, MRW_SCHEDULE_MERGED, &test_error));
}

void stage_use_shading(mrw_shading shading)
{
    stage_use((mrw_renderer_desc){.shading = shading});
}

void stage_replace_context(void)
{
    for (size_t i = 0; i < kept_count; i++)
        mrw_context_lost(kept[i].renderer);
    mrw_offscreen_destroy(stage.offscreen);
    assert_ok(create_context());
    assert_ok(
        mrw_set_backend(stage.renderer, mrw_offscreen_get_backend(stage.offscreen), &test_error));
}

mrw_camera stage_camera(mrw_vec3 eye)
{
    const float scale = 2.0f / STAGE_SIDE;
    mrw_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [12] = -eye.x, -eye.y, -eye.z, 1}};
    camera.projection[0] = camera.projection[5] = scale;
    camera.projection[10] = -1 / STAGE_EYE_HEIGHT;
    camera.projection[12] = eye.x * scale;
    camera.projection[13] = eye.y * scale;
    camera.projection[14] = -1;
    camera.projection[15] = 1;
    return camera;
}

void stage_clear(void)
{
    mrw_offscreen_clear(stage.offscreen, stage.background, 0);
}

void stage_pass(stage_scene *scene, const void *user)
{
    assert_ok(mrw_begin_pass(stage.renderer, &stage.pass, &test_error));
    scene(user);
    assert_ok(mrw_end_pass(stage.renderer, &test_error));
}

void stage_read(void)
{
    mrw_offscreen_read(stage.offscreen, &stage.picture.rgba[0][0][0]);
    if (stage.variant.samples == 0)
        stage.gl.ReadPixels(0, 0, STAGE_SIDE, STAGE_SIDE, GL_DEPTH_COMPONENT, GL_FLOAT,
                            stage.picture.depth);
    assert_int_equal(stage.gl.GetError(), GL_NO_ERROR);
}

void stage_frame(mrw_schedule schedule, stage_scene *scene, const void *user)
{
    assert_ok(mrw_set_schedule(stage.renderer, schedule, &test_error));
    mrw_reset_stats(stage.renderer);
    stage_clear();
    stage_pass(scene, user);
    stage_read();
}

static void require_agreement(const picture *other)
{
    assert_int_equal(stage_count_different(other, 1), 0);
    for (int y = 0; y < STAGE_SIDE; y++) {
        for (int x = 0; x < STAGE_SIDE; x++)
            REQUIRE(fabsf(stage.picture.depth[y][x] - other->depth[y][x]) < 1e-5f);
    }
}

void stage_play(stage_scene *scene, const void *user)
{
    stage_frame(MRW_SCHEDULE_IMMEDIATE, scene, user);
    picture immediate = stage.picture;
    stage_frame(MRW_SCHEDULE_PER_PACKET, scene, user);
    require_agreement(&immediate);
    stage_frame(MRW_SCHEDULE_MERGED, scene, user);
    require_agreement(&immediate);
}

void stage_draw(const mrw_draw_desc *draw)
{
    assert_ok(mrw_draw(stage.renderer, draw, &test_error));
}

void stage_draw_list(const void *list)
{
    const draw_list *given = list;
    for (size_t i = 0; i < given->count; i++)
        stage_draw(&given->draws[i]);
}

const uint8_t *stage_pixel(int x, int y)
{
    return stage.picture.rgba[STAGE_SIDE / 2 - 1 - y][STAGE_SIDE / 2 + x];
}

float stage_depth(int x, int y)
{
    return stage.picture.depth[STAGE_SIDE / 2 + y][STAGE_SIDE / 2 + x];
}

void stage_check_color(int x, int y, color expected, double tolerance, const char *file, int line)
{
    const uint8_t *pixel = stage_pixel(x, y);
    if (fabs(pixel[0] - expected.r) <= tolerance && fabs(pixel[1] - expected.g) <= tolerance &&
        fabs(pixel[2] - expected.b) <= tolerance)
        return;
    char message[160];
    snprintf(message, sizeof message, "(%d, %d) is %d %d %d, not %.1f %.1f %.1f", x, y, pixel[0],
             pixel[1], pixel[2], expected.r, expected.g, expected.b);
    test_stop(message, file, line);
}

int stage_count_covered(void)
{
    const uint8_t empty[] = {stage.background.r, stage.background.g, stage.background.b, 0};
    int count = 0;
    for (int y = 0; y < STAGE_SIDE; y++) {
        for (int x = 0; x < STAGE_SIDE; x++)
            count += memcmp(stage.picture.rgba[y][x], empty, sizeof empty) != 0;
    }
    return count;
}

int stage_count_different(const picture *other, int tolerance)
{
    int count = 0;
    for (int y = 0; y < STAGE_SIDE; y++) {
        for (int x = 0; x < STAGE_SIDE; x++) {
            bool differs = false;
            for (int i = 0; i < 4; i++)
                differs |= abs(stage.picture.rgba[y][x][i] - other->rgba[y][x][i]) > tolerance;
            count += differs;
        }
    }
    return count;
}

void stage_check_picture(const picture *expected, int tolerance, const char *file, int line)
{
    int different = stage_count_different(expected, tolerance), covered = stage_count_covered();
    if (different == 0 && covered > 0)
        return;
    int worst = tolerance;
    while (stage_count_different(expected, worst) > 0)
        worst++;
    char message[160];
    snprintf(message, sizeof message, "%d pixels are covered, and %d differ, by up to %d", covered,
             different, worst);
    test_stop(message, file, line);
}
