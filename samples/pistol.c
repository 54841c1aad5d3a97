/* A pistol to show materials on. Its skins are pale and plain, so that they take any tint. */
#include "samples.h"
#include "shape.h"
#include "slab.h"

#include <cglm/struct.h>

#include <stdlib.h>
#include <string.h>

#define SIDE SAMPLE_SLAB_SKIN_SIDE

enum {
    SLIDE,
    FRAME,
    GRIP,
    FITTINGS,
    RECESS,
    SKIN_COUNT
};

static const struct {
    const char *name;
    uint8_t level;
} skins[SKIN_COUNT] = {{"slide.bmp", 215},
                       {"frame.bmp", 215},
                       {"grip.bmp", 200},
                       {"fittings.bmp", 215},
                       {"recess.bmp", 6}};

static const sample_slab parts[] = {
    {OUTLINE({4, 109, 2}, {150, 109, 4}, {158, 103, 4}, {208, 103, 3}, {216, 118, 8}, {216, 142, 4},
             {13, 142, 7}),
     .half_width = 13, .bevel = 3.5f, .margin = 4, .crown = 0.2f, .skin = SLIDE, .proud = true},
    {OUTLINE({17, 114, 1}, {20.6f, 114, 1}, {26.6f, 137, 1}, {23, 137, 1}), .half_width = 14,
     .bevel = 0.9f, .copies = 6, .pitch = 6.4f, .skin = SLIDE, .proud = true},
    {OUTLINE({70, 93, 1}, {71, 76, 3}, {66, 68, 1}, {78, 58, 12}, {126, 58, 7}, {126, 78, 20},
             {134, 93, 1}, {123, 93, 1}, {120, 64, 6}, {77, 64, 10}, {78, 93, 1}),
     .half_width = 6, .bevel = 1.8f, .skin = FRAME},
    {OUTLINE({-3, 10, 6}, {55, 4, 3}, {57, 24, 20}, {70, 66, 30}, {76, 90, 9}, {192, 90, 5},
             {200, 99, 3}, {200, 114, 1}, {4, 114, 1}, {2, 108, 3}, {-18, 109, 3}, {-15, 98, 4},
             {27, 92, 17}, {4, 44, 60}),
     .half_width = 11.5f, .bevel = 2.4f, .margin = 2.2f, .crown = 0.2f, .skin = FRAME},
    {OUTLINE({146, 86, 1}, {153, 86, 1}, {153, 92, 1}, {146, 92, 1}), .half_width = 9.5f,
     .bevel = 0.9f, .copies = 4, .pitch = 11, .skin = FRAME},
    {OUTLINE({6, 17, 6}, {48, 13, 5}, {51, 30, 30}, {67, 88, 7}, {36, 90, 6}, {28, 70, 30},
             {12, 42, 50}),
     .half_width = 16, .bevel = 4, .margin = 3, .crown = 0.35f, .skin = GRIP, .proud = true},
    {OUTLINE({-4, 3, 3}, {59, -4, 3}, {61, 4, 3}, {-3, 11, 2}), .half_width = 13, .bevel = 2,
     .crown = 0.2f, .skin = FITTINGS, .proud = true},
    {OUTLINE({86, 92, 1}, {87, 78, 14}, {97, 67, 1}, {100, 70, 1}, {93, 79, 10}, {96, 92, 1}),
     .half_width = 4, .bevel = 1.3f, .skin = FITTINGS},
    {OUTLINE({8, 112, 1}, {12, 130, 1}, {2, 131, 3}, {-5, 139, 4}, {-13, 131, 5}, {-2, 122, 5}),
     .half_width = 4, .bevel = 1.3f, .skin = FITTINGS},
    {OUTLINE({20, 140, 1}, {42, 140, 1}, {33, 148, 3}, {22, 148, 1}), .half_width = 8, .bevel = 1,
     .skin = FITTINGS},
    {OUTLINE({194, 140, 1}, {209, 140, 1}, {206, 148, 2}, {197, 148, 1}), .half_width = 2,
     .bevel = 0.8f, .skin = FITTINGS},
    {OUTLINE({86, 126, 3}, {126, 126, 3}, {128, 142.6f, 1}, {82, 142.6f, 1}), .half_width = 13.15f,
     .bevel = 3.2f, .skin = RECESS, .proud = true},
    {OUTLINE({88, 128, 2}, {124, 128, 2}, {126, 143, 1}, {85, 143, 1}), .half_width = 13.5f,
     .bevel = 3, .crown = 0.3f, .skin = FITTINGS},
    {OUTLINE({160, 123, 1.5f}, {166, 123, 1.5f}, {169, 135, 1.5f}, {163, 135, 1.5f}),
     .half_width = 13.1f, .bevel = 0.2f, .copies = 4, .pitch = 11, .skin = RECESS, .proud = true},
    {OUTLINE({74, 101, 2}, {102, 98, 10}, {111, 96, 4}, {112, 105, 4}, {72, 107, 2}),
     .half_width = 14, .bevel = 1.5f, .crown = 0.3f, .skin = FITTINGS, .proud = true},
    {OUTLINE({14, 98, 4}, {26, 101, 6}, {44, 101, 2}, {45, 106, 2}, {13, 107, 4}),
     .half_width = 14.5f, .bevel = 1.5f, .crown = 0.3f, .skin = FITTINGS, .proud = true},
    {ROUND(49, 79, 3.4f), .half_width = 16.9f, .bevel = 1.4f, .crown = 0.5f, .skin = FITTINGS,
     .proud = true},
    {ROUND(29, 25, 3.4f), .half_width = 16.9f, .bevel = 1.4f, .crown = 0.5f, .skin = FITTINGS,
     .proud = true},
    {ROUND(0, 129, 8.5f), .forward = 214, .half_width = 9, .bevel = 1.2f, .skin = FITTINGS},
    {ROUND(0, 129, 5.5f), .forward = 214, .half_width = 9.1f, .bevel = 0.1f, .skin = RECESS},
};

#define PART_COUNT SAMPLE_COUNT(parts)

static vec2s texel_of(sample_rim_point point)
{
    return (vec2s){{(point.x - SAMPLE_SLAB_SKIN_LEFT) * SAMPLE_TEXELS_PER_MILLIMETRE,
                    (SAMPLE_SLAB_SKIN_TOP - point.z) * SAMPLE_TEXELS_PER_MILLIMETRE}};
}

/* Darkens the texels near a line, as light fails to reach into a corner. */
static void shade_along(uint8_t *light, vec2s from, vec2s to, float reach)
{
    vec2s line = glms_vec2_sub(to, from);
    vec2s low = glms_vec2_subs(glms_vec2_minv(from, to), reach);
    vec2s high = glms_vec2_adds(glms_vec2_maxv(from, to), reach);
    for (int y = (int)low.y; y <= (int)high.y; y++) {
        for (int x = (int)low.x; x <= (int)high.x; x++) {
            vec2s away = glms_vec2_sub((vec2s){{(float)x + 0.5f, (float)y + 0.5f}}, from);
            float along = glm_clamp_zo(glms_vec2_dot(away, line) / (glms_vec2_norm2(line) + 1e-6f));
            float closeness = 1 - glms_vec2_distance(away, glms_vec2_scale(line, along)) / reach;
            float level = 255 * (1 - 0.75f * closeness * closeness);
            if (closeness > 0 && level < (float)light[y * SIDE + x])
                light[y * SIDE + x] = (uint8_t)level;
        }
    }
}

/* The skins are in order from the inside out, but for the slide, which overhangs the frame. */
static void shade_round(uint8_t *light, const sample_slab *part, uint32_t skin)
{
    bool is_the_slide = part == parts;
    bool falls_on_it =
        is_the_slide ? skin == FRAME : skin < part->skin || (skin == SLIDE && !part->skin);
    for (uint32_t copy = 0; part->proud && falls_on_it && (copy == 0 || copy < part->copies);
         copy++) {
        sample_rim_point points[SAMPLE_MAX_OUTLINE_POINTS];
        size_t count = sample_trace_slab(part, copy, 0, points);
        for (size_t i = 0; i < count; i++)
            shade_along(light, texel_of(points[i]), texel_of(points[(i + 1) % count]),
                        part->margin > 0 ? 9 : 3.5f);
    }
}

/* The grip is chequered with small pyramids, lit from above. */
static int chequer(int x, int y)
{
    int u = (2 * x + y) % 14 - 7, v = (2 * (SIDE - x) + y) % 14 - 7;
    if (abs(u) > 5 || abs(v) > 5)
        return 120;
    return u + v < 0 ? 255 : 185;
}

static uint8_t *paint(uint32_t skin)
{
    uint8_t *texels = sample_allocate(SIDE, SIDE);
    memset(texels, 255, (size_t)SIDE * SIDE);
    for (uint32_t i = 0; i < PART_COUNT; i++)
        shade_round(texels, &parts[i], skin);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int relief = skin == GRIP ? chequer(i % SIDE, i / SIDE) : 255;
        /* The default palette runs from white to black. */
        texels[i] = (uint8_t)(255 - texels[i] * relief * skins[skin].level / (255 * 255));
    }
    return texels;
}

sample_files sample_pistol(uint32_t kind)
{
    (void)kind;
    sample_texture textures[SKIN_COUNT];
    for (uint32_t i = 0; i < SKIN_COUNT; i++)
        textures[i] = (sample_texture){
            .name = skins[i].name, .width = SIDE, .height = SIDE, .indices = paint(i)};

    /* A body part each, which keeps them within the engines' limit on a submodel's vertices. */
    sample_mesh meshes[PART_COUNT];
    sample_submodel submodels[PART_COUNT];
    sample_body_part body_parts[PART_COUNT];
    for (uint32_t i = 0; i < PART_COUNT; i++) {
        sample_buffer corners = {0};
        sample_add_slab(&corners, &parts[i]);
        meshes[i] = (sample_mesh){
            corners.data, (uint32_t)(corners.size / sizeof(sample_corner) / 3), parts[i].skin};
        submodels[i] = (sample_submodel){"slab", &meshes[i], 1};
        body_parts[i] = (sample_body_part){"part", &submodels[i], 1};
    }
    sample_files files = sample_write(&(sample_model){.name = "w_pistol.mdl",
                                                      .box = {{-2, -2, -1}, {23, 2, 15}},
                                                      .body_parts = body_parts,
                                                      .body_part_count = PART_COUNT,
                                                      .textures = textures,
                                                      .texture_count = SKIN_COUNT});
    for (uint32_t i = 0; i < PART_COUNT; i++)
        free((void *)meshes[i].corners);
    for (uint32_t i = 0; i < SKIN_COUNT; i++)
        free((void *)textures[i].indices);
    return files;
}
