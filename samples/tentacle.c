/* A tentacle, which bends smoothly by bone weights. */
#include "samples.h"
#include "shape.h"

#include <marrow/model.h>

#include <cglm/cglm.h>

enum {
    BONES = 9,
    FRAMES = 25
};

#define SPACING 9.0f /* from one bone up to the next */
#define TWIST 0.3f   /* and the turn between them, in radians */

#define SUCKER(y)                                                                                  \
    {DISC, ACCENT, 21, 3, y, 20, 5.4f},                                                            \
    {                                                                                              \
        DISC, DARK, 15, 9, (y) + 1.6f, 8, 2.2f                                                     \
    }

static const sample_skin hide = {
    "hide.bmp", 0, 64, 256,
    PANELS(STROKES({FILL, BASE, 19, 0, 0, 100, 100}, {BLOTS, BASE, 15, 0, 0, 100, 100},
                   {FILL, ACCENT, 16, 0, 0, 27, 100}, SUCKER(8), SUCKER(15), SUCKER(22), SUCKER(29),
                   SUCKER(36), SUCKER(43), SUCKER(50), SUCKER(57), SUCKER(64), SUCKER(71),
                   SUCKER(78), SUCKER(85)))};
static const sample_skin cuff = {"cuff_chrome.bmp", MRW_TEXTURE_CHROME, 64, 64,
                                 PANELS(STROKES({HORIZON, LIGHT, 19, 0, 0, 100, 100}))};

static const sample_shapes shapes =
    SHAPES({RINGS({0, 10, 10, 0}, {6, 7.4f, 7.4f, 0}, {13, 6.4f, 6.4f, 0}, {20, 5.8f, 5.8f, 0},
                  {27, 5.3f, 5.3f, 0}, {34, 4.8f, 4.8f, 0}, {41, 4.3f, 4.3f, 0},
                  {48, 3.8f, 3.8f, 0}, {55, 3.3f, 3.3f, 0}, {62, 2.8f, 2.8f, 0},
                  {69, 2.2f, 2.2f, 0}, {76, 1.5f, 1.5f, 0}, {80, 0, 0, 0}),
            .sides = 8},
           {RINGS({6, 7, 7, 0}, {7.5f, 8.6f, 8.6f, 0}, {11.5f, 8, 8, 0}, {13, 6, 6, 0}), .sides = 8,
            .skin = 1, .open = true},
           {RINGS({41, 4, 4, 0}, {42, 5.4f, 5.4f, 0}, {47, 5, 5, 0}, {48, 3.5f, 3.5f, 0}),
            .sides = 8, .skin = 1, .open = true});

/* A cubic B-spline over the four nearest bones. Like the compiler, it rounds the shares down. */
static void weigh(sample_corner *corner)
{
    float along = corner->position.z / SPACING - 1;
    corner->bone = (uint8_t)glm_clamp(roundf(along), 0, BONES - 1);
    float shares[BONES] = {0};
    for (int knot = (int)floorf(along) - 1; knot <= (int)floorf(along) + 2; knot++) {
        float apart = fabsf(along - (float)knot);
        shares[(int)glm_clamp((float)knot, 0, BONES - 1)] +=
            (powf(2 - apart, 3) - 4 * powf(fmaxf(1 - apart, 0), 3)) / 6;
    }
    corner->weights = (mrw_mdl_weights){.bones = {-1, -1, -1, -1}};
    for (int bone = 0, used = 0; bone < BONES; bone++) {
        if (shares[bone] * 255 < 1)
            continue;
        corner->weights.shares[used] = (uint8_t)(shares[bone] * 255);
        corner->weights.bones[used++] = (int8_t)bone;
    }
}

/* Turns a bone forwards and sideways, whatever its twist. */
static sample_key bend(int bone, float forwards, float sideways)
{
    float twist = TWIST * (float)bone;
    return (sample_key){{0, 0, 0, sideways * cosf(twist) + forwards * sinf(twist),
                         forwards * cosf(twist) - sideways * sinf(twist), 0}};
}

sample_files sample_tentacle(uint32_t variant)
{
    static const struct {
        const char *name;
        sample_scheme scheme;
    } variants[SAMPLE_TENTACLE_COUNT] = {
        {"tentacle.mdl", {{150, 62, 112}, {240, 190, 170}, {255, 210, 110}}},
        {"tentacle_green.mdl", {{58, 128, 92}, {220, 224, 150}, {190, 220, 255}}},
        {"tentacle_blue.mdl", {{56, 92, 168}, {170, 222, 236}, {255, 170, 120}}}};
    static const char *const names[BONES] = {"root",   "joint1", "joint2", "joint3", "joint4",
                                             "joint5", "joint6", "joint7", "joint8"};
    sample_bone bones[BONES] = {{.name = names[0]}};
    mrw_transform pose_to_bone[BONES] = {{{{1}, {0, 1}, {0, 0, 1}}}};
    sample_key sway[FRAMES][BONES] = {0}, curl[FRAMES][BONES] = {0};
    for (int bone = 1; bone < BONES; bone++) {
        bones[bone] = (sample_bone){
            names[bone], bone - 1, {0, 0, bone == 1 ? 1.5f * SPACING : SPACING}, {0, 0, TWIST}};
        float c = cosf(TWIST * (float)bone), s = sinf(TWIST * (float)bone);
        pose_to_bone[bone] =
            (mrw_transform){{{c, s}, {-s, c}, {0, 0, 1, -SPACING * ((float)bone + 0.5f)}}};
        for (int frame = 0; frame < FRAMES; frame++) {
            float time = (float)frame / (FRAMES - 1),
                  wave = 2 * GLM_PIf * time - 0.7f * (float)bone;
            sway[frame][bone] = bend(bone, 0.2f * cosf(wave), 0.4f * sinf(wave));
            curl[frame][bone] = bend(bone, time * (0.22f * (float)bone - 0.5f), 0.05f * time);
        }
    }
    const sample_sequence sequences[] = {
        {"sway", 12, true, FRAMES, .keys = (const sample_key *)sway},
        {"curl", 24, false, FRAMES, .keys = (const sample_key *)curl,
         .events = &(mrw_mdl_event){.frame = 12, .number = 2010}, .event_count = 1}};

    variant %= SAMPLE_TENTACLE_COUNT;
    sample_builder builder = {.skins = {&hide, &cuff},
                              .scheme = variants[variant].scheme,
                              .extra_cuts = 1,
                              .weigh = weigh};
    sample_add_shapes(&builder, shapes, (mrw_vec3){0});
    return sample_build(&builder, (sample_model){.name = variants[variant].name,
                                                 .box = {{-48, -48, 0}, {48, 48, 80}},
                                                 .bones = bones,
                                                 .bone_count = BONES,
                                                 .sequences = sequences,
                                                 .sequence_count = SAMPLE_COUNT(sequences),
                                                 .pose_to_bone = pose_to_bone});
}
