/* Which device an offscreen context takes, and drawing into a surface of EGL's, as into a window.
 */
#include "scenes.h"

#define EGL_NO_X11
#include <EGL/egl.h>

#include <stdlib.h>
#include <string.h>

#define EGL(name) ((__typeof__(&(name)))mrw_offscreen_get_proc_address(canvas.offscreen, #name))

static bool has_gpu;
static mrw_gl_function (*find_in_egl)(const char *name);

static const char *describe_device(void *device, EGLint name)
{
    (void)device;
    (void)name;
    return has_gpu ? "" : "EGL_MESA_device_software";
}

static mrw_gl_function find_with_played_devices(const char *name)
{
    return strcmp(name, "eglQueryDeviceStringEXT") == 0 ? (mrw_gl_function)describe_device
                                                        : find_in_egl(name);
}

/* The linker sends the library's dlsym here. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name)
{
    void *symbol = __real_dlsym(library, name);
    if (symbol && strcmp(name, "eglGetProcAddress") == 0) {
        memcpy(&find_in_egl, &symbol, sizeof symbol);
        memcpy(&symbol, &(mrw_gl_function){(mrw_gl_function)find_with_played_devices},
               sizeof symbol);
    }
    return symbol;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool default_is_egl(void)
{
    mrw_offscreen *made =
        mrw_offscreen_create(&(mrw_offscreen_desc){.width = 1, .height = 1}, &test_error);
    assert_ok(made);
    bool is_egl = EGL(eglGetCurrentContext)() != EGL_NO_CONTEXT;
    mrw_offscreen_destroy(made);
    return is_egl;
}

TEST(a_gpu_is_taken_before_osmesa_unless_software_is_forced)
{
    unsetenv("LIBGL_ALWAYS_SOFTWARE");
    assert_false(default_is_egl());
    has_gpu = true;
    assert_true(default_is_egl());
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    assert_false(default_is_egl());
}

TEST(the_threads_bound_api_is_left_as_it_was)
{
    REQUIRE(EGL(eglBindAPI)(EGL_OPENGL_ES_API));
    canvas_replace_context();
    assert_int_equal(EGL(eglQueryAPI)(), EGL_OPENGL_ES_API);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(QUAD(.color = RED)));
    assert_color(0, 0, fully_lit(RED));
}

static void show_in_window(const draw_list *scene)
{
    canvas.gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    canvas_pass(canvas_draw_list, scene);
    canvas.gl.ReadPixels(0, 0, CANVAS_SIDE, CANVAS_SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                         canvas.picture.rgba);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

TEST(in_a_multisampled_window_only_what_is_hidden_is_marked)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_SAMPLES,
                             4,
                             EGL_NONE};
    EGLDisplay display = EGL(eglGetCurrentDisplay)();
    EGLConfig config;
    EGLint count = 0;
    REQUIRE(EGL(eglChooseConfig)(display, wanted, &config, 1, &count) && count == 1);
    REQUIRE(EGL(eglBindAPI)(EGL_OPENGL_API));
    EGLContext context = EGL(eglCreateContext)(display, config, EGL_NO_CONTEXT, NULL);
    EGLSurface window = EGL(eglCreatePbufferSurface)(
        display, config,
        (const EGLint[]){EGL_WIDTH, CANVAS_SIDE, EGL_HEIGHT, CANVAS_SIDE, EGL_NONE});
    REQUIRE(EGL(eglMakeCurrent)(display, window, window, context) && gl_integer(GL_SAMPLES) == 4);

    PLAY(.gl = {0});
    show_in_window(load_walled_scene());
    assert_true(count_green() > 1000);
    show_in_window(load_steep_scene());
    int specks = count_green();
    assert_true(canvas_count_covered() > 4000);
    driver_close(NULL);
    assert_ok(mrw_offscreen_make_current(canvas.offscreen, &test_error));
    EGL(eglDestroySurface)(display, window);
    EGL(eglDestroyContext)(display, context);
    assert_int_equal(specks, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(in_a_multisampled_window_only_what_is_hidden_is_marked),
        DRIVER_TEST(the_threads_bound_api_is_left_as_it_was),
        DRIVER_TEST(a_gpu_is_taken_before_osmesa_unless_software_is_forced),
    };
    return CANVAS_RUN(tests, argc, argv);
}
