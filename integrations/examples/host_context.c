/* Draws a model in a GL context that the host owns, and writes the picture as a PPM.
 *
 *     marrow-example-host-context trooper.mdl > trooper.ppm
 *
 * EGL stands in for the host's window here. With SDL, GLFW or an engine, only open_window and the
 * two callbacks change. */
#include <marrow/marrow.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <stdio.h>

#define WIDTH 320
#define HEIGHT 240

static mrw_gl_function get_proc_address(void *user, const char *name)
{
    (void)user;
    return eglGetProcAddress(name);
}

static void *get_current_context(void *user)
{
    (void)user;
    return eglGetCurrentContext();
}

/* It stays open until the program ends. */
static bool open_window(void)
{
    /* clang-format off */
    const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    /* clang-format on */
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, format, &config, 1, &count) || count == 0)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return surface && context && eglMakeCurrent(display, surface, surface, context);
}

static void print_picture(void)
{
    printf("P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--) {
        unsigned char row[WIDTH][3];
        glReadPixels(0, y, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
        fwrite(row, sizeof row, 1, stdout);
    }
}

static bool draw_frame(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    /* The framebuffer, the viewport and the clear are the host's. */
    glClearColor(0.2f, 0.2f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    /* An engine would copy its own matrices into the camera, and pass its own bones. */
    mrw_camera_desc view = {
        .origin = {110, 0, 36}, .angles = {0, 180, 0}, .aspect = (float)WIDTH / HEIGHT};
    if (!mrw_begin_pass(renderer, &(mrw_pass_desc){.camera = mrw_camera_perspective(&view)}, error))
        return false;

    bool drawn = true;
    for (int i = -1; drawn && i <= 1; i++) {
        mrw_transform bones[MRW_MAX_BONES];
        mrw_pose_desc pose = {.model = model, .origin = {0, 45.0f * (float)i, 0}};
        mrw_draw_desc draw = {.model = model,
                              .bones = bones,
                              .light = {.ambient = 90, .shade = 160, .direction = {-1, 0, -1}}};
        drawn =
            mrw_pose_evaluate(renderer, &pose, bones, error) && mrw_draw(renderer, &draw, error);
    }
    /* All three reach GL here, in one call, and the host's state is left as it was. */
    return mrw_end_pass(renderer, error) && drawn;
}

static bool show_model(const char *path, mrw_error *error)
{
    mrw_gl_desc gl = {.get_proc_address = get_proc_address,
                      .get_current_context = get_current_context};
    mrw_backend *backend = mrw_gl_create(&gl, error);
    if (!backend)
        return false;

    bool drawn = false;
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.backend = backend}, error);
    if (renderer) {
        mrw_model_id model = mrw_model_load(renderer, path, error);
        drawn = !mrw_model_is_null(model) && draw_frame(renderer, model, error);
    }
    /* In this order, and while the context is still current. */
    mrw_renderer_destroy(renderer);
    mrw_gl_destroy(backend);
    return drawn;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: %s MODEL > OUT.ppm\n", argv[0]);
        return 2;
    }
    mrw_error error = {.message = "EGL has no OpenGL 3.3 context"};
    bool shown = open_window() && show_model(argv[1], &error);
    if (shown)
        print_picture();
    else
        fprintf(stderr, "%s\n", error.message);
    return shown ? 0 : 1;
}
