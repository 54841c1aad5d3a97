/* Paints 8-bit skins from lists of strokes. A palette is eight inks in 32 shades each. */
#ifndef SAMPLES_PAINT_H
#define SAMPLES_PAINT_H

#include "mdl_writer.h"

/* Fills a pointer and the count after it with the array that the arguments make. */
#define SAMPLE_LIST(type, ...)                                                                     \
    (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define STROKES(...)                                                                               \
    {                                                                                              \
        SAMPLE_LIST(sample_stroke, __VA_ARGS__)                                                    \
    }
#define PANELS(...) .panels = {SAMPLE_LIST(sample_panel, __VA_ARGS__)}

/* TOP and BOTTOM lie where DM_Base.bmp keeps its team colours. HOLE is for masked skins. */
typedef enum sample_ink {
    BASE,
    ACCENT,
    DARK,
    STEEL,
    CLOTH,
    TOP,
    BOTTOM,
    LIGHT,
    HOLE
} sample_ink;

typedef enum sample_brush {
    FILL,
    PLATE,   /* bevelled, with a dark seam round it */
    DISC,    /* a dome */
    RIBS,    /* horizontal ridges */
    PLANKS,  /* upright boards */
    STRIPES, /* diagonal, as on a warning */
    BLOTS,   /* camouflage or rust */
    WIRE,    /* a diamond net */
    BLADES,  /* leaves that fan out from the bottom */
    FADE,    /* to black at the bottom */
    HORIZON  /* sky over ground, for chrome */
} sample_brush;

/* One rectangle of paint on a panel. */
typedef struct sample_stroke {
    sample_brush brush;
    sample_ink ink;
    float shade;               /* 0 is black, 20 the ink itself and 31 nearly white */
    float x, y, width, height; /* percent of the panel, from its top left; clipped to it */
} sample_stroke;

/* A part of a skin, as the strokes that paint it, in order. */
typedef struct sample_panel {
    const sample_stroke *strokes;
    size_t count;
} sample_panel;

/* A row of panels of one size. */
typedef struct sample_skin {
    const char *name;
    uint32_t flags;
    uint32_t panel_width, height; /* in texels */
    struct {
        const sample_panel *items;
        size_t count;
    } panels;
} sample_skin;

/* The inks that differ from model to model. */
typedef struct sample_scheme {
    mrw_rgb base, accent, light;
} sample_scheme;

void sample_mix_palette(sample_scheme scheme, mrw_rgb palette[256]);

/* The caller frees the texture's indices. */
sample_texture sample_paint(const sample_skin *skin, const mrw_rgb palette[256]);

#endif
