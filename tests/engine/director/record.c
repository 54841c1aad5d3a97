/* What a script leaves behind: pictures and timings. */
#include "director.h"

#include <gl_loader.h>
#include <stb_image_write.h>

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static mrw_gl_function find_gl_function(const char *name)
{
    void *library = dlopen("libGL.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        director_fail("the engine has not loaded", "libGL.so.1");
    void *address = dlsym(library, name);
    dlclose(library);
    mrw_gl_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

void record_shot(const char *name)
{
    GLint viewport[4];
    ((PFNGLGETINTEGERVPROC)find_gl_function("glGetIntegerv"))(GL_VIEWPORT, viewport);
    const int width = viewport[2], height = viewport[3];
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4);
    if (!pixels)
        director_fail("out of memory for", name);
    PFNGLREADPIXELSPROC read_pixels = (PFNGLREADPIXELSPROC)find_gl_function("glReadPixels");
    read_pixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < width * height; i++)
        pixels[i * 4 + 3] = 255;

    char path[256];
    snprintf(path, sizeof path, "%s.png", name);
    stbi_flip_vertically_on_write(true);
    stbi_write_force_png_filter = 1; /* trying all five takes longer than the frame */
    if (!stbi_write_png(path, width, height, 4, pixels, 0))
        director_fail("cannot write", path);
    free(pixels);
}

void record_gl_error(void)
{
    ((PFNGLENABLEPROC)find_gl_function("glEnable"))(GL_NONE);
}

void record_set_texturing(bool on)
{
    ((PFNGLENABLEPROC)find_gl_function(on ? "glEnable" : "glDisable"))(GL_TEXTURE_2D);
}

#define GL(type, name) ((type)find_gl_function(#name))

void record_set_raster_state(const char *name, bool on)
{
    if (!*name)
        return;
    PFNGLENABLEPROC set_switch =
        on ? GL(PFNGLENABLEPROC, glEnable) : GL(PFNGLDISABLEPROC, glDisable);
    if (strcmp(name, "clip") == 0) {
        GL(PFNGLCLIPPLANEPROC, glClipPlane)(GL_CLIP_PLANE0, (const double[]){0, 0.2, 1, -30});
        set_switch(GL_CLIP_PLANE0);
    } else if (strcmp(name, "offset") == 0) {
        GL(PFNGLPOLYGONOFFSETPROC, glPolygonOffset)(0, on ? 200000 : 0);
        set_switch(GL_POLYGON_OFFSET_FILL);
    } else if (strcmp(name, "no_red") == 0) {
        GL(PFNGLCOLORMASKPROC, glColorMask)(!on, GL_TRUE, GL_TRUE, GL_TRUE);
    } else if (strcmp(name, "wireframe") == 0) {
        GL(PFNGLPOLYGONMODEPROC, glPolygonMode)(GL_FRONT_AND_BACK, on ? GL_LINE : GL_FILL);
    } else if (strcmp(name, "always") == 0) {
        GL(PFNGLDEPTHFUNCPROC, glDepthFunc)(on ? GL_ALWAYS : GL_LEQUAL);
    } else {
        director_fail("unknown raster state", name);
    }
}

/* 0 unless draw_counter.c is preloaded. */
static uint64_t draw_calls_so_far(void)
{
    const uint64_t *count = dlsym(RTLD_DEFAULT, "counted_draw_calls");
    return count ? *count : 0;
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void record_start_frame(director *self)
{
    self->draw_calls_before = draw_calls_so_far();
    self->frame_start_ns = now_ns();
}

void record_end_frame(const director *self)
{
    const uint64_t duration_ns = now_ns() - self->frame_start_ns;
    FILE *file = fopen(self->name, "a");
    if (!file)
        director_fail("cannot write", self->name);
    fprintf(file, "%.4f %" PRIu64 "\n", (double)duration_ns / 1e6,
            draw_calls_so_far() - self->draw_calls_before);
    fclose(file);
}
