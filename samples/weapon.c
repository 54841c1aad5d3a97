/* Weapons, carried and in hand: one frame, and a front end for each kind. The grip is at the
 * origin. */
#include "samples.h"
#include "shape.h"

#include <math.h>

#define BORE 3.4f /* the barrel's height above the grip */

enum {
    CASING,
    METAL,
    GRIP,
    CELL
};

/* The bones of a view model. */
enum {
    WEAPON,
    RIGHT_ARM,
    LEFT_ARM,
    VIEW_BONES
};

static const sample_skin finish = {
    "weapon.bmp", 0, 24, 72,
    PANELS(STROKES({PLATE, BASE, 19, 0, 0, 100, 100}, {RIBS, DARK, 16, 28, 8, 44, 26},
                   {PLATE, ACCENT, 19, 0, 40, 100, 12}, {PLATE, DARK, 18, 22, 60, 56, 26},
                   {FILL, LIGHT, 23, 42, 65, 16, 16}),
           STROKES({FILL, DARK, 22, 0, 0, 100, 100}, {PLATE, STEEL, 13, -20, 0, 140, 14},
                   {PLATE, DARK, 16, -20, 60, 140, 24}),
           STROKES({RIBS, DARK, 18, 0, 0, 100, 100}),
           STROKES({RIBS, LIGHT, 24, 0, 0, 100, 100}, {PLATE, DARK, 20, -20, 0, 140, 14},
                   {PLATE, DARK, 20, -20, 86, 140, 14}))};

static const sample_shapes frame =
    SHAPES({RINGS({-4, 1.2f, 0.8f, 0}, {-2, 1.7f, 1, 0}, {6, 1.7f, 1, 0}, {13, 1.1f, 0.9f, -0.2f}),
            .axis = FORWARD, .at = {0, 0, BORE}, .sides = 8, .square = 0.8f, .creased = true},
           {RINGS({-10.5f, 2.1f, 0.7f, -0.9f}, {-8, 1.7f, 0.7f, -0.5f}, {-4, 0.8f, 0.6f, 0}),
            .axis = FORWARD, .at = {0, 0, BORE}, .panel = METAL},
           {RINGS({-2.6f, 0.9f, 0.6f, -0.8f}, {2, 0.9f, 0.6f, 0.3f}), .panel = GRIP},
           {PRISM(-2, 9, 0.25f, 0.45f), .axis = FORWARD, .at = {0, 0, BORE + 1.8f}, .panel = GRIP});

/* A row of the table of generated weapons. */
typedef struct weapon {
    const char *name;
    sample_scheme scheme;
    float muzzle;
    sample_shapes shapes;
} weapon;

static const weapon weapons[SAMPLE_WEAPON_COUNT] = {
    {"p_rifle.mdl",
     {{72, 78, 90}, {220, 150, 40}, {90, 220, 255}},
     22,
     SHAPES({RINGS({13, 0.5f, 0.5f, 0}, {19, 0.5f, 0.5f, 0}, {19.3f, 0.8f, 0.8f, 0},
                   {22, 0.7f, 0.7f, 0}),
             .axis = FORWARD, .at = {0, 0, BORE}, .sides = 8, .creased = true, .panel = METAL},
            {RINGS({-4, 1.2f, 0.55f, 1.4f}, {-1, 1.2f, 0.55f, 0.4f}, {2, 1.2f, 0.55f, 0}),
             .at = {4, 0, 0}, .panel = METAL},
            {PRISM(0, 4, 0.8f, 0.8f), .axis = FORWARD, .at = {0, 0, BORE + 2.8f}, .sides = 8,
             .panel = METAL, .cap = CELL - METAL})},
    {"p_scattergun.mdl",
     {{120, 76, 48}, {170, 174, 180}, {255, 120, 50}},
     19,
     SHAPES({PRISM(10, 19, 0.75f, 0.75f), .axis = FORWARD, .at = {0, 0.7f, BORE + 0.3f}, .sides = 8,
             .paired = true, .panel = METAL},
            {PRISM(7, 15, 1, 1.2f), .axis = FORWARD, .at = {0, 0, BORE - 1.5f}, .sides = 8,
             .panel = GRIP},
            {PRISM(-1.5f, 1.5f, 2.2f, 2.2f), .axis = SIDEWAYS, .at = {4.2f, 0, 0.4f}, .sides = 10,
             .panel = METAL})},
    {"p_longshot.mdl",
     {{150, 136, 100}, {64, 70, 56}, {120, 255, 150}},
     31,
     SHAPES({RINGS({13, 0.6f, 0.6f, 0}, {27, 0.4f, 0.4f, 0}, {27.2f, 0.7f, 1, 0}, {31, 0.7f, 1, 0}),
             .axis = FORWARD, .at = {0, 0, BORE}, .sides = 8, .creased = true, .panel = METAL},
            {RINGS({-1, 0.9f, 0.9f, 0}, {1, 0.6f, 0.6f, 0}, {6, 0.6f, 0.6f, 0}, {9, 1.2f, 1.2f, 0}),
             .axis = FORWARD, .at = {0, 0, BORE + 2.8f}, .sides = 8, .panel = METAL,
             .cap = CELL - METAL},
            {PRISM(-1, 2, 1.3f, 0.55f), .at = {4, 0, 0}, .panel = METAL})},
    {"p_plasma.mdl",
     {{206, 210, 216}, {52, 110, 200}, {60, 230, 255}},
     21,
     SHAPES({PRISM(11, 17, 1.3f, 1.3f), .axis = FORWARD, .at = {0, 0, BORE}, .sides = 10,
             .panel = CELL},
            {RINGS({9, 1, 0.4f, 0}, {17, 1.3f, 0.5f, 0}, {21, 0.4f, 0.2f, 0}), .axis = FORWARD,
             .at = {0, 1.6f, BORE}, .paired = true},
            {PRISM(-2, 2, 1.1f, 1.1f), .at = {4.2f, 0, 0}, .sides = 8, .panel = CELL})},
};

sample_files sample_weapon(uint32_t kind)
{
    const weapon *chosen = &weapons[kind % SAMPLE_WEAPON_COUNT];
    sample_builder builder = {.skins = {&finish}, .scheme = chosen->scheme};
    sample_add_shapes(&builder, frame, (mrw_vec3){0});
    sample_add_shapes(&builder, chosen->shapes, (mrw_vec3){0});
    sample_bone hand = {.name = "Bip01 R Hand"};
    sample_attachment muzzle = {"muzzle", 0, {chosen->muzzle, 0, BORE}};
    sample_model model = {
        .name = chosen->name,
        .box = {{-11, -3, -4}, {chosen->muzzle, 3, 8}},
        .bones = &hand,
        .bone_count = 1,
        .attachments = &muzzle,
        .attachment_count = 1,
    };
    return sample_build(&builder, model);
}

static const sample_skin sleeve = {
    "sleeve.bmp", 0, 48, 96,
    PANELS(STROKES({RIBS, CLOTH, 19, 0, 0, 100, 100}, {PLATE, STEEL, 22, -10, 4, 120, 42},
                   {PLATE, ACCENT, 19, -10, 12, 120, 9}, {FILL, LIGHT, 23, 0, 28, 10, 10}),
           STROKES({RIBS, DARK, 22, 0, 0, 100, 100}, {PLATE, STEEL, 16, -10, 40, 120, 36}))};

static void add_arm(sample_builder *builder, uint8_t bone)
{
    const sample_shapes arm = SHAPES(
        {RINGS({-22, 2.4f, 2.4f, 0}, {-9, 2.1f, 2, 0}, {-2, 1.3f, 1.3f, 0}), .axis = FORWARD,
         .sides = 10, .bone = bone, .skin = 1},
        {RINGS({-2.2f, 1, 1, 0}, {-0.6f, 1.5f, 1.6f, 0}, {1.2f, 1.5f, 1.6f, 0}, {2, 0.9f, 1, 0}),
         .axis = FORWARD, .sides = 8, .square = 0.5f, .bone = bone, .skin = 1, .panel = 1});
    sample_add_shapes(builder, arm, (mrw_vec3){0});
}

sample_files sample_view_model(uint32_t kind)
{
    (void)kind;
    enum {
        FRAMES = 21
    };
    static const sample_bone bones[VIEW_BONES] = {
        {"weapon", -1, {14, -8, -8.5f}, {0, -0.04f, 0.1f}},
        {"right arm", WEAPON, {-0.5f, 0, -0.2f}, {0, -0.35f, 0.3f}},
        {"left arm", WEAPON, {10, 0.5f, 1.3f}, {0, -0.4f, -0.6f}}};
    static const mrw_mdl_event shot[] = {{0, 5001, 0, "21"}, {11, 5004, 0, "weapons/bolt.wav"}};
    sample_key sway[FRAMES][VIEW_BONES] = {0}, kick[FRAMES][VIEW_BONES] = {0};
    for (int i = 0; i < FRAMES; i++) {
        float time = (float)i / (FRAMES - 1), recoil = 20 * time * expf(-8 * time) * (1 - time);
        sway[i][WEAPON].channels[2] = 0.15f * sinf(6.2832f * time);
        kick[i][WEAPON] = (sample_key){{-2.5f * recoil, 0, 0, 0.08f * recoil, -0.12f * recoil, 0}};
    }
    const sample_sequence sequences[] = {
        {.label = "idle", .fps = 8, .loops = true, .frame_count = FRAMES, .keys = *sway},
        {.label = "shoot",
         .fps = 30,
         .frame_count = FRAMES,
         .keys = *kick,
         .events = shot,
         .event_count = 2}};

    const weapon *chosen = &weapons[3];
    sample_builder builder = {.skins = {&finish, &sleeve}, .scheme = chosen->scheme};
    sample_add_shapes(&builder, frame, (mrw_vec3){0});
    sample_add_shapes(&builder, chosen->shapes, (mrw_vec3){0});
    add_arm(&builder, RIGHT_ARM);
    add_arm(&builder, LEFT_ARM);
    sample_attachment muzzle = {"muzzle", WEAPON, {chosen->muzzle, 0, BORE}};
    return sample_build(&builder, (sample_model){.name = "v_plasma.mdl",
                                                 .bones = bones,
                                                 .bone_count = VIEW_BONES,
                                                 .attachments = &muzzle,
                                                 .attachment_count = 1,
                                                 .sequences = sequences,
                                                 .sequence_count = SAMPLE_COUNT(sequences)});
}
