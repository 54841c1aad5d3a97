/* A GL context for the tests under Wine, which draws into a bitmap with OSMesa and so needs no
 * display. */
#ifndef MRW_TESTS_BITMAP_CONTEXT_H
#define MRW_TESTS_BITMAP_CONTEXT_H

#include "../proxy/check.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Makes it current. */
static inline HGLRC make_bitmap_context(int width, int height)
{
    BITMAPINFO bitmap = {.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                                       .biWidth = width,
                                       .biHeight = height,
                                       .biPlanes = 1,
                                       .biBitCount = 32}};
    PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                    .nVersion = 1,
                                    .dwFlags = PFD_DRAW_TO_BITMAP | PFD_SUPPORT_OPENGL,
                                    .cColorBits = 32,
                                    .cDepthBits = 24};
    void *pixels;
    HDC device = CreateCompatibleDC(NULL);
    SelectObject(device, CreateDIBSection(device, &bitmap, DIB_RGB_COLORS, &pixels, NULL, 0));
    CHECK(SetPixelFormat(device, ChoosePixelFormat(device, &format), &format), "the bitmap");
    HGLRC context = wglCreateContext(device);
    CHECK(context && wglMakeCurrent(device, context), "the context");
    return context;
}

#endif
