#include "client/screenshot.h"

#include <stdlib.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

enum {
    GL_VIEWPORT = 0x0BA2,
    GL_SCISSOR_TEST = 0x0C11,
    GL_PACK_ROW_LENGTH = 0x0D02,
    GL_PACK_SKIP_ROWS = 0x0D03,
    GL_PACK_SKIP_PIXELS = 0x0D04,
    GL_PACK_ALIGNMENT = 0x0D05,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_NEAREST = 0x2600,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_RGB8 = 0x8051,
    GL_RGBA8 = 0x8058,
    GL_RGB10_A2 = 0x8059,
    GL_SAMPLE_BUFFERS = 0x80A8,
    GL_BGR = 0x80E0,
    GL_RGBA16F = 0x881A,
    GL_RGB16F = 0x881B,
    GL_PIXEL_PACK_BUFFER = 0x88EB,
    GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED,
    GL_SRGB8_ALPHA8 = 0x8C43,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_RENDERBUFFER_BINDING = 0x8CA7,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_RENDERBUFFER = 0x8D41
};

/* X(result, name, parameters). GL's names and enumerations pass as int, which has their size. */
#define GL_FUNCTIONS(X)                                                                            \
    X(int, GetError, (void))                                                                       \
    X(void, GetIntegerv, (int, int *))                                                             \
    X(unsigned char, IsEnabled, (int))                                                             \
    X(void, Enable, (int))                                                                         \
    X(void, Disable, (int))                                                                        \
    X(void, PixelStorei, (int, int))                                                               \
    X(void, ReadPixels, (int, int, int, int, int, int, void *))                                    \
    X(void, BindBuffer, (int, int))                                                                \
    X(void, GenFramebuffers, (int, int *))                                                         \
    X(void, BindFramebuffer, (int, int))                                                           \
    X(void, DeleteFramebuffers, (int, const int *))                                                \
    X(void, GenRenderbuffers, (int, int *))                                                        \
    X(void, BindRenderbuffer, (int, int))                                                          \
    X(void, DeleteRenderbuffers, (int, const int *))                                               \
    X(void, RenderbufferStorage, (int, int, int, int))                                             \
    X(void, FramebufferRenderbuffer, (int, int, int, int))                                         \
    X(void, BlitFramebuffer, (int, int, int, int, int, int, int, int, int, int))

/* NOLINTBEGIN(bugprone-macro-parentheses): these are the parts of a declaration. */
#define MEMBER(result, name, parameters) result(GL_CALL *name) parameters;
#define LOAD(result, name, parameters)                                                             \
    gl->name = (result(GL_CALL *) parameters)engine_gl_find(engine, "gl" #name);                   \
    found &= gl->name != NULL;
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct gl_functions {
    GL_FUNCTIONS(MEMBER)
} gl_functions;

static bool load_functions(gl_functions *gl, const engine_gl *engine)
{
    bool found = true;
    GL_FUNCTIONS(LOAD)
    return found;
}

static int get(const gl_functions *gl, int name)
{
    int value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static void read_pixels(const gl_functions *gl, const int area[4], uint8_t *pixels)
{
    static const int names[4] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                 GL_PACK_SKIP_PIXELS};
    int saved[4], buffer = get(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    for (int i = 0; i < 4; i++) {
        saved[i] = get(gl, names[i]);
        gl->PixelStorei(names[i], names[i] == GL_PACK_ALIGNMENT);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->ReadPixels(area[0], area[1], area[2], area[3], GL_BGR, GL_UNSIGNED_BYTE, pixels);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (int i = 0; i < 4; i++)
        gl->PixelStorei(names[i], saved[i]);
}

/* Clears them too. GL keeps a flag for each kind, and never clears that of a lost context. */
static bool had_errors(const gl_functions *gl)
{
    int count = 0;
    while (count < 8 && gl->GetError() != 0)
        count++;
    return count > 0;
}

/* Into the bound renderbuffer. GL 3.3 resolves only into the same format, so each is tried. */
static bool resolve(const gl_functions *gl, int right, int top)
{
    static const int formats[] = {GL_RGBA8,    GL_RGB8,    GL_SRGB8_ALPHA8,
                                  GL_RGB10_A2, GL_RGBA16F, GL_RGB16F};
    had_errors(gl);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        gl->RenderbufferStorage(GL_RENDERBUFFER, formats[i], right, top);
        gl->BlitFramebuffer(0, 0, right, top, 0, 0, right, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        if (!had_errors(gl))
            return true;
    }
    return false;
}

/* GoldSrc draws into a framebuffer object with several samples, which GL refuses to read. */
static bool resolve_and_read(const gl_functions *gl, const int area[4], uint8_t *pixels)
{
    int framebuffer, color, saved_color = get(gl, GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, &color);
    gl->BindRenderbuffer(GL_RENDERBUFFER, color);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);

    bool scissored = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->Disable(GL_SCISSOR_TEST);
    bool resolved = resolve(gl, area[0] + area[2], area[1] + area[3]);
    if (scissored)
        gl->Enable(GL_SCISSOR_TEST);
    gl->BindRenderbuffer(GL_RENDERBUFFER, saved_color);

    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (resolved)
        read_pixels(gl, area, pixels);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &color);
    return resolved;
}

screenshot screenshot_take(const engine_gl *engine)
{
    gl_functions gl;
    int area[4] = {0};
    if (load_functions(&gl, engine))
        gl.GetIntegerv(GL_VIEWPORT, area);
    screenshot shot = {.width = area[2], .height = area[3]};
    if (shot.width > 0 && shot.height > 0)
        shot.pixels = calloc((size_t)shot.width * 3, (size_t)shot.height);
    if (!shot.pixels)
        return shot;

    int drawn = get(&gl, GL_DRAW_FRAMEBUFFER_BINDING), read = get(&gl, GL_READ_FRAMEBUFFER_BINDING);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
    if (drawn == 0 || get(&gl, GL_SAMPLE_BUFFERS) == 0)
        read_pixels(&gl, area, shot.pixels);
    else if (!resolve_and_read(&gl, area, shot.pixels))
        screenshot_release(&shot);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, read);
    return shot;
}

void screenshot_release(screenshot *shot)
{
    free(shot->pixels);
    *shot = (screenshot){0};
}

bool screenshot_write_tga(const screenshot *shot, mrw_writer writer)
{
    const uint8_t header[18] = {[2] = 2, /* true colour, uncompressed */
                                [12] = (uint8_t)shot->width,
                                (uint8_t)(shot->width >> 8),
                                [14] = (uint8_t)shot->height,
                                (uint8_t)(shot->height >> 8),
                                [16] = 24};
    size_t size = (size_t)shot->width * 3 * (size_t)shot->height;
    return writer.write(writer.user, (const char *)header, sizeof header) &&
           writer.write(writer.user, (const char *)shot->pixels, size);
}
