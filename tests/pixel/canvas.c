#include "canvas.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

canvas_state canvas;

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

static mrw_gl_function find_function(void *offscreen, const char *name)
{
    return mrw_offscreen_get_proc_address(offscreen, name);
}

static bool create_context(void)
{
    canvas.offscreen = mrw_offscreen_create(&canvas.variant, &test_error);
    return canvas.offscreen && mrw_gl_load(&canvas.gl, find_function, canvas.offscreen);
}

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void canvas_open(int argc, char **argv)
{
    if (argc != 2)
        give_up("Name a variant: osmesa|egl, then -core|-compatibility, then -only33|-true33 or "
                "nothing, then -msaa or nothing.");
    const char *name = argv[1];
    bool egl = strstr(name, "egl"), core = strstr(name, "core");
    canvas.variant = (mrw_offscreen_desc){
        .width = CANVAS_SIDE,
        .height = CANVAS_SIDE,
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
    canvas.gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    bool version_fits = strstr(name, "true33") ? canvas.gl.version < 40 : canvas.gl.version >= 43;
    if (!version_fits || core != (profile == GL_CONTEXT_CORE_PROFILE_BIT))
        give_up("The context is not of the version and profile that the variant names.");
}

int canvas_reset(void **state)
{
    (void)state;
    assert_ok(mrw_offscreen_make_current(canvas.offscreen, &test_error));
    canvas.pass = (mrw_pass_desc){.camera = canvas_camera((mrw_vec3){0, 0, CANVAS_EYE_HEIGHT})};
    canvas.background = (mrw_rgb){0, 0, 0};
    canvas_use_shading(MRW_SHADING_GOLDSRC);
    return 0;
}

int canvas_close(void **state)
{
    (void)state;
    for (size_t i = 0; i < kept_count; i++)
        mrw_renderer_destroy(kept[i].renderer);
    mrw_offscreen_destroy(canvas.offscreen);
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

void canvas_use(mrw_renderer_desc desc)
{
    canvas.renderer = find_renderer(desc);
    canvas.shading = desc.shading;
    mrw_disconnect(canvas.renderer);
    assert_ok(
        mrw_set_backend(canvas.renderer, mrw_offscreen_get_backend(canvas.offscreen), &test_error));
    assert_ok(mrw_set_gamma(canvas.renderer, NEUTRAL_GAMMA, &test_error));
    assert_ok(mrw_set_shell_image(canvas.renderer, NULL, 0, 0, &test_error));
    assert_ok(mrw_set_schedule(canvas.renderer, MRW_SCHEDULE_MERGED, &test_error));
}

void canvas_use_shading(mrw_shading shading)
{
    canvas_use((mrw_renderer_desc){.shading = shading});
}

void canvas_replace_context(void)
{
    for (size_t i = 0; i < kept_count; i++)
        mrw_context_lost(kept[i].renderer);
    mrw_offscreen_destroy(canvas.offscreen);
    assert_ok(create_context());
    assert_ok(
        mrw_set_backend(canvas.renderer, mrw_offscreen_get_backend(canvas.offscreen), &test_error));
}

mrw_camera canvas_camera(mrw_vec3 eye)
{
    const float scale = 2.0f / CANVAS_SIDE;
    mrw_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [12] = -eye.x, -eye.y, -eye.z, 1}};
    camera.projection[0] = camera.projection[5] = scale;
    camera.projection[10] = -1 / CANVAS_EYE_HEIGHT;
    camera.projection[12] = eye.x * scale;
    camera.projection[13] = eye.y * scale;
    camera.projection[14] = -1;
    camera.projection[15] = 1;
    return camera;
}

void canvas_clear(void)
{
    mrw_offscreen_clear(canvas.offscreen, canvas.background, 0);
}

void canvas_pass(canvas_scene *scene, const void *user)
{
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    scene(user);
    assert_ok(mrw_end_pass(canvas.renderer, &test_error));
}

void canvas_read(void)
{
    mrw_offscreen_read(canvas.offscreen, &canvas.picture.rgba[0][0][0]);
    if (canvas.variant.samples == 0)
        canvas.gl.ReadPixels(0, 0, CANVAS_SIDE, CANVAS_SIDE, GL_DEPTH_COMPONENT, GL_FLOAT,
                             canvas.picture.depth);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

void canvas_frame(mrw_schedule schedule, canvas_scene *scene, const void *user)
{
    assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
    mrw_reset_stats(canvas.renderer);
    canvas_clear();
    canvas_pass(scene, user);
    canvas_read();
}

static void require_agreement(const picture *other)
{
    assert_int_equal(canvas_count_different(other, 1), 0);
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++)
            REQUIRE(fabsf(canvas.picture.depth[y][x] - other->depth[y][x]) < 1e-5f);
    }
}

void canvas_play(canvas_scene *scene, const void *user)
{
    canvas_frame(MRW_SCHEDULE_IMMEDIATE, scene, user);
    picture immediate = canvas.picture;
    canvas_frame(MRW_SCHEDULE_PER_PACKET, scene, user);
    require_agreement(&immediate);
    canvas_frame(MRW_SCHEDULE_MERGED, scene, user);
    require_agreement(&immediate);
}

void canvas_draw(const mrw_draw_desc *draw)
{
    assert_ok(mrw_draw(canvas.renderer, draw, &test_error));
}

void canvas_draw_list(const void *list)
{
    const draw_list *given = list;
    for (size_t i = 0; i < given->count; i++)
        canvas_draw(&given->draws[i]);
}

const uint8_t *canvas_pixel(int x, int y)
{
    return canvas.picture.rgba[CANVAS_SIDE / 2 - 1 - y][CANVAS_SIDE / 2 + x];
}

float canvas_depth(int x, int y)
{
    return canvas.picture.depth[CANVAS_SIDE / 2 + y][CANVAS_SIDE / 2 + x];
}

void canvas_check_color(int x, int y, color expected, double tolerance, const char *file, int line)
{
    const uint8_t *pixel = canvas_pixel(x, y);
    if (fabs(pixel[0] - expected.r) <= tolerance && fabs(pixel[1] - expected.g) <= tolerance &&
        fabs(pixel[2] - expected.b) <= tolerance)
        return;
    char message[160];
    snprintf(message, sizeof message, "(%d, %d) is %d %d %d, not %.1f %.1f %.1f", x, y, pixel[0],
             pixel[1], pixel[2], expected.r, expected.g, expected.b);
    test_stop(message, file, line);
}

int canvas_count_covered(void)
{
    const uint8_t empty[] = {canvas.background.r, canvas.background.g, canvas.background.b, 0};
    int count = 0;
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++)
            count += memcmp(canvas.picture.rgba[y][x], empty, sizeof empty) != 0;
    }
    return count;
}

int canvas_count_different(const picture *other, int tolerance)
{
    int count = 0;
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++) {
            bool differs = false;
            for (int i = 0; i < 4; i++)
                differs |= abs(canvas.picture.rgba[y][x][i] - other->rgba[y][x][i]) > tolerance;
            count += differs;
        }
    }
    return count;
}

void canvas_check_picture(const picture *expected, int tolerance, const char *file, int line)
{
    int different = canvas_count_different(expected, tolerance), covered = canvas_count_covered();
    if (different == 0 && covered > 0)
        return;
    int worst = tolerance;
    while (canvas_count_different(expected, worst) > 0)
        worst++;
    char message[160];
    snprintf(message, sizeof message, "%d pixels are covered, and %d differ, by up to %d", covered,
             different, worst);
    test_stop(message, file, line);
}
