#include "client/screenshot.h"

#include <gl_loader.h>

#include <stdlib.h>

static int get(const mrw_gl_api *gl, GLenum name)
{
    int value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static GLuint get_binding(const mrw_gl_api *gl, GLenum name)
{
    return (GLuint)get(gl, name);
}

static void read_pixels(const mrw_gl_api *gl, const int area[4], uint8_t *pixels)
{
    static const GLenum names[4] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                    GL_PACK_SKIP_PIXELS};
    int saved[4];
    GLuint buffer = get_binding(gl, GL_PIXEL_PACK_BUFFER_BINDING);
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
static bool had_errors(const mrw_gl_api *gl)
{
    int count = 0;
    while (count < 8 && gl->GetError() != 0)
        count++;
    return count > 0;
}

/* Into the bound renderbuffer. GL 3.3 resolves only into the same format, so each is tried. */
static bool resolve(const mrw_gl_api *gl, int right, int top)
{
    static const GLenum formats[] = {GL_RGBA8,    GL_RGB8,    GL_SRGB8_ALPHA8,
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
static bool resolve_and_read(const mrw_gl_api *gl, const int area[4], uint8_t *pixels)
{
    GLuint framebuffer, color, saved_color = get_binding(gl, GL_RENDERBUFFER_BINDING);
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

screenshot screenshot_take(mrw_gl_function (*get_proc_address)(void *, const char *), void *user)
{
    mrw_gl_api gl = {0};
    int area[4] = {0};
    if (mrw_gl_load(&gl, get_proc_address, user))
        gl.GetIntegerv(GL_VIEWPORT, area);
    screenshot shot = {.width = area[2], .height = area[3]};
    if (shot.width > 0 && shot.height > 0)
        shot.pixels = calloc((size_t)shot.width * 3, (size_t)shot.height);
    if (!shot.pixels)
        return shot;

    GLuint drawn = get_binding(&gl, GL_DRAW_FRAMEBUFFER_BINDING),
           read = get_binding(&gl, GL_READ_FRAMEBUFFER_BINDING);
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
