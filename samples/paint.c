#include "paint.h"

#include "buffer.h"

#include <cglm/util.h>
#include <math.h>

#define SHADES 32
#define PURE_SHADE 20.0f
#define UNTOUCHED NAN

/* A texel's centre within a stroke's rectangle, and that rectangle's size, in texels. */
typedef struct spot {
    float x, y, width, height;
} spot;

static uint8_t shade_channel(uint8_t ink, float shade)
{
    if (shade <= PURE_SHADE)
        return (uint8_t)((float)ink * shade / PURE_SHADE);
    return (uint8_t)glm_lerp(ink, 255, (shade - PURE_SHADE) / 18);
}

void sample_mix_palette(sample_scheme scheme, mrw_rgb palette[256])
{
    const mrw_rgb inks[] = {
        [BASE] = scheme.base,      [ACCENT] = scheme.accent, [DARK] = {48, 52, 60},
        [STEEL] = {140, 148, 158}, [CLOTH] = {84, 78, 62},   [TOP] = {220, 28, 28},
        [BOTTOM] = {190, 36, 36},  [LIGHT] = scheme.light,
    };
    for (size_t i = 0; i < 256; i++) {
        mrw_rgb ink = inks[i / SHADES];
        float shade = (float)(i % SHADES);
        palette[i] = (mrw_rgb){shade_channel(ink.r, shade), shade_channel(ink.g, shade),
                               shade_channel(ink.b, shade)};
    }
}

/* From -0.5 to 0.5, and always the same for one texel. */
static float grain(uint32_t x, uint32_t y)
{
    uint32_t hash = x * 0x9E3779B1u ^ y * 0x85EBCA77u;
    hash = (hash ^ hash >> 15) * 0xC2B2AE3Du;
    return (float)(hash >> 24) / 255 - 0.5f;
}

static float plate(spot at)
{
    float lit_edge = fminf(at.x, at.y);
    float dim_edge = fminf(at.width - at.x, at.height - at.y);
    if (fminf(lit_edge, dim_edge) < 1)
        return -12;
    if (lit_edge < 2.2f)
        return 4;
    return dim_edge < 2.2f ? -5 : 1.5f - 5 * at.y / at.height;
}

static float blades(float across, float up)
{
    float angle = atan2f(across, up);
    float reach = hypotf(across * 0.8f, up);
    float ridge = cosf(angle * 26);
    return fabsf(angle) < 1.1f && ridge > 2.2f * reach * reach - 1 ? 10 * reach + 3 * ridge - 8
                                                                   : UNTOUCHED;
}

/* What a brush adds to its stroke's shade. */
static float brush_shade(const sample_stroke *stroke, spot at)
{
    float across = 2 * at.x / at.width - 1, down = 2 * at.y / at.height - 1;
    float radius = hypotf(across, down);
    switch (stroke->brush) {
    case PLATE:
        return plate(at);
    case DISC:
        return radius > 1 ? UNTOUCHED : 3 - 9 * powf(radius, 4) - 2 * down;
    case RIBS:
        return 3 - 2.5f * fmodf(at.y, 4);
    case PLANKS:
        return fmodf(at.x, 12) < 1 ? -9 : 4 * grain((uint32_t)at.x, (uint32_t)at.y / 14);
    case STRIPES:
        return fmodf(at.x + at.y, 12) < 6 ? 0 : UNTOUCHED;
    case BLOTS:
        return sinf(at.x * 0.31f + 2 * sinf(at.y * 0.23f)) +
                           sinf(at.y * 0.37f + 2 * sinf(at.x * 0.17f)) >
                       0.5f
                   ? 0
                   : UNTOUCHED;
    case WIRE:
        return fminf(fmodf(at.x + at.y, 10), fmodf(at.x + at.height - at.y, 10)) < 2.5f ? 0
                                                                                        : UNTOUCHED;
    case BLADES:
        return blades(across, (1 - down) / 2);
    case FADE:
        return stroke->shade * (powf((1 - down) / 2, 2) - 1);
    case HORIZON:
        /* Chrome maps what faces up to the top rows. */
        return (down < 0.15f ? 6 + 12 * down : -12 + 8 * down) +
               14 * fmaxf(0, 1 - 3 * hypotf(across + 0.35f, down + 0.4f));
    default:
        return 0;
    }
}

static uint8_t paint_texel(const sample_skin *skin, uint32_t x, uint32_t y)
{
    const sample_panel *panel = &skin->panels.items[x / skin->panel_width];
    float percent_x = (float)skin->panel_width / 100, percent_y = (float)skin->height / 100;
    /* The last stroke that covers the texel decides it. */
    for (size_t i = panel->count; i-- > 0;) {
        const sample_stroke *stroke = &panel->strokes[i];
        spot at = {(float)(x % skin->panel_width) + 0.5f - stroke->x * percent_x,
                   (float)y + 0.5f - stroke->y * percent_y, stroke->width * percent_x,
                   stroke->height * percent_y};
        if (at.x < 0 || at.y < 0 || at.x >= at.width || at.y >= at.height)
            continue;
        float shade = stroke->shade + brush_shade(stroke, at);
        if (isnan(shade))
            continue;
        if (stroke->ink == HOLE)
            return UINT8_MAX;
        shade += 1.2f * grain(x, y) + 0.8f * grain(x / 4, y / 3);
        return (uint8_t)(stroke->ink * SHADES + (uint32_t)glm_clamp(shade + 0.5f, 0, SHADES - 2));
    }
    return 0;
}

sample_texture sample_paint(const sample_skin *skin, const mrw_rgb palette[256])
{
    uint32_t width = skin->panel_width * (uint32_t)skin->panels.count;
    uint8_t *indices = sample_allocate(width, skin->height);
    for (uint32_t y = 0; y < skin->height; y++) {
        for (uint32_t x = 0; x < width; x++)
            indices[y * width + x] = paint_texel(skin, x, y);
    }
    return (sample_texture){.name = skin->name,
                            .flags = skin->flags,
                            .width = width,
                            .height = skin->height,
                            .indices = indices,
                            .palette = palette};
}
