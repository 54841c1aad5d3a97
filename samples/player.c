/* The soldier: one suit of armour, to which each variant adds its own build, colours and kit. */
#include "shape.h"
#include "skeleton.h"

#include <marrow/model.h>

#include <stdio.h>
#include <stdlib.h>

#define HEAVY_CUTS 6

enum {
    ARMOR,
    HELMET,
    SUIT,
    GEAR,
    VISOR
};
enum {
    CUIRASS,
    PAULDRON,
    GAUNTLET,
    CUISSE,
    GREAVE
};
enum {
    PACK,
    POUCH,
    METAL,
    BOOT
};

static const sample_skin armor = {
    "DM_Base.bmp", 0, 64, 80,
    PANELS(STROKES({RIBS, DARK, 18, 0, 0, 100, 100}, {PLATE, BASE, 16, -20, 62, 48, 20},
                   {PLATE, BASE, 14, -20, 80, 42, 20}, {PLATE, BASE, 17, 62, 8, 60, 80},
                   {PLATE, BASE, 20, -20, 6, 62, 58}, {PLATE, TOP, 19, 7, 20, 29, 26},
                   {PLATE, DARK, 16, -8, 44, 16, 14}, {FILL, LIGHT, 23, 0, 48, 4, 6},
                   {RIBS, DARK, 18, 16, 50, 18, 9}, {PLATE, ACCENT, 17, 24, -5, 52, 17}),
           STROKES({PLATE, TOP, 19, -10, -10, 120, 88}, {FILL, STEEL, 27, 0, 52, 100, 8},
                   {PLATE, BASE, 16, -10, 76, 120, 26}),
           STROKES({FILL, DARK, 16, 0, 0, 100, 100}, {PLATE, BASE, 19, -10, 10, 120, 70},
                   {PLATE, BOTTOM, 19, -10, 22, 120, 18}, {PLATE, DARK, 18, 34, 48, 32, 24},
                   {FILL, LIGHT, 22, 42, 55, 16, 9}, {PLATE, DARK, 22, -10, 80, 120, 22}),
           STROKES({RIBS, DARK, 19, 0, 0, 100, 100}, {PLATE, BASE, 19, -20, 16, 84, 68},
                   {PLATE, BOTTOM, 19, 26, 24, 30, 40}, {PLATE, DARK, 14, 62, 32, 50, 9},
                   {PLATE, DARK, 14, 62, 62, 50, 9}, {PLATE, BASE, 16, -20, 68, 50, 16}),
           STROKES({FILL, DARK, 17, 0, 0, 100, 100}, {PLATE, BASE, 16, 40, 18, 70, 56},
                   {PLATE, BASE, 20, -20, 6, 64, 78}, {FILL, BOTTOM, 18, 0, 26, 9, 48},
                   {RIBS, DARK, 18, 56, 30, 24, 24}, {PLATE, ACCENT, 15, -10, 84, 120, 18}))};

static const sample_skin helmet = {
    "Remap1_160_191_223.bmp", 0, 96, 72,
    PANELS(STROKES({PLATE, BASE, 21, -10, -10, 120, 76}, {PLATE, BASE, 16, -10, 64, 120, 40},
                   {FILL, TOP, 19, 0, 0, 9, 32}, {FILL, TOP, 19, 91, 0, 9, 60},
                   {PLATE, DARK, 12, -10, 32, 50, 36}, {DISC, DARK, 20, 43, 42, 22, 34},
                   {DISC, LIGHT, 21, 50, 53, 8, 12}, {RIBS, DARK, 20, 0, 74, 12, 20},
                   {DISC, STEEL, 14, 18, 74, 12, 18}))};

static const sample_skin suit = {
    "suit.bmp", 0, 32, 32,
    PANELS(STROKES({RIBS, DARK, 21, 0, 0, 100, 100}),
           STROKES({FILL, DARK, 18, 0, 0, 100, 100}, {PLATE, BASE, 18, -20, 30, 42, 80},
                   {PLATE, BASE, 15, 70, 30, 50, 50}, {PLATE, CLOTH, 18, -10, 4, 120, 28},
                   {PLATE, STEEL, 22, -10, 4, 20, 28}))};

static const sample_skin gear = {
    "gear.bmp", 0, 40, 48,
    PANELS(STROKES({PLATE, BASE, 16, 0, 0, 100, 100}, {RIBS, DARK, 18, 18, 56, 64, 30},
                   {PLATE, ACCENT, 18, 14, 14, 72, 22}, {FILL, LIGHT, 23, 24, 43, 52, 5}),
           STROKES({PLATE, CLOTH, 19, 0, 0, 100, 100}, {PLATE, CLOTH, 22, 0, 0, 100, 44},
                   {DISC, STEEL, 20, 38, 28, 24, 22}),
           STROKES({PLATE, ACCENT, 19, -10, -10, 120, 120}, {PLATE, DARK, 20, -10, 66, 120, 14}),
           STROKES({FILL, DARK, 19, 0, 0, 100, 100}, {PLATE, BASE, 18, -20, -10, 72, 46},
                   {PLATE, BASE, 15, -20, 36, 62, 30}, {FILL, DARK, 9, 68, 0, 32, 100}))};

static const sample_skin visor = {"visor_chrome.bmp", MRW_TEXTURE_CHROME | MRW_TEXTURE_FLAT_SHADE,
                                  64, 64, PANELS(STROKES({HORIZON, LIGHT, 18, 0, 0, 100, 100}))};

static const sample_shapes body = SHAPES(
    {RINGS({-6.5f, 4, 5.3f, 0}, {-1, 5.2f, 6.6f, 0.5f}, {4.5f, 6, 7.8f, 0.6f}, {9, 4.6f, 7.6f, 0},
           {11.2f, 3, 3.8f, -0.3f}),
     .sides = 14, .square = 0.3f, .bone = CHEST, .panel = CUIRASS, .open = true},
    {PRISM(-2, 5, 3.9f, 5.1f), .sides = 8, .bone = SPINE, .skin = SUIT, .open = true},
    {RINGS({-5, 1.8f, 1.6f, 0}, {-1, 4.7f, 6.8f, 0}, {3.4f, 4.4f, 6, 0}), .sides = 10,
     .square = 0.3f, .bone = PELVIS, .skin = SUIT, .panel = 1},
    {RINGS({-0.5f, 3.4f, 4, -0.2f}, {3, 2, 2, 0}), .sides = 8, .bone = NECK, .skin = SUIT,
     .open = true},
    {RINGS({-1.4f, 3.2f, 2.6f, 1.4f}, {1.2f, 4.6f, 3.9f, 0.6f}, {5.2f, 4.8f, 4.1f, 0.2f},
           {7.6f, 3.6f, 3.1f, 0}, {8.8f, 0, 0, -0.2f}),
     .sides = 12, .bone = HEAD, .skin = HELMET},
    {RINGS({-10.5f, 2, 2, 0}, {-4, 2.7f, 2.5f, 0}, {0, 2.4f, 2.4f, 0}), .sides = 8,
     .bone = UPPER_ARM, .skin = SUIT, .paired = true, .open = true},
    {RINGS({-10.8f, 1.6f, 1.6f, 0}, {-2.5f, 2.6f, 2.5f, 0}, {0.6f, 2.2f, 2.2f, 0}, {2.2f, 0, 0, 0}),
     .sides = 8, .bone = FOREARM, .panel = GAUNTLET, .paired = true, .open = true},
    {RINGS({-2.2f, 1.3f, 1.2f, 0}, {0.4f, 1.8f, 1.6f, 0}, {2, 1.4f, 1.2f, 0}), .axis = FORWARD,
     .bone = HAND, .skin = SUIT, .paired = true},
    {RINGS({-17.5f, 2.6f, 2.5f, 0}, {-8, 3.9f, 3.5f, 0.3f}, {-1, 3.9f, 3.5f, 0}, {2, 2, 2, 0}),
     .sides = 8, .bone = THIGH, .panel = CUISSE, .paired = true, .open = true},
    {RINGS({-16.5f, 2.7f, 2.5f, 0}, {-12, 2.4f, 2.2f, 0}, {-5, 3.5f, 3, -0.4f},
           {0.8f, 2.6f, 2.5f, 0}),
     .sides = 8, .bone = CALF, .panel = GREAVE, .paired = true, .open = true},
    {RINGS({0, 3.2f, 2.5f, 0}, {2.6f, 1.8f, 1.5f, 0.2f}), .axis = FORWARD, .at = {1, 0, -0.3f},
     .sides = 6, .bone = CALF, .skin = GEAR, .panel = METAL, .paired = true},
    {RINGS({-3.8f, 0, 0, 1.4f}, {-3, 2.2f, 2.1f, 2.2f}, {2, 2.4f, 2.6f, 2.4f},
           {7, 1.3f, 2.3f, 1.3f}, {8.2f, 0, 0, 0.6f}),
     .axis = FORWARD, .at = {0, 0, -3.5f}, .sides = 8, .square = 0.7f, .bone = FOOT, .skin = GEAR,
     .panel = BOOT, .open = true, .paired = true},
    {PRISM(-1.6f, 2.2f, 1, 1.3f), .at = {4.4f, 4, 0.4f}, .bone = PELVIS, .skin = GEAR,
     .panel = POUCH, .paired = true});

static const sample_shapes wide_visor =
    SHAPES({RINGS({1.4f, 2.8f, 2.6f, 2.1f}, {3.4f, 3.8f, 3.8f, 1.9f}, {5.7f, 3.3f, 3.5f, 1.6f}),
            .sides = 10, .bone = HEAD, .skin = VISOR, .open = true});
static const sample_shapes dome_visor =
    SHAPES({RINGS({-0.2f, 2, 1.8f, 2.4f}, {2, 3.7f, 3.5f, 2.3f}, {5, 3.7f, 3.6f, 2},
                  {7.2f, 2.2f, 2.2f, 1.4f}),
            .sides = 8, .bone = HEAD, .skin = VISOR, .open = true});
static const sample_shapes goggles =
    SHAPES({RINGS({0, 1.6f, 1.6f, 0}, {2.4f, 1.5f, 1.5f, 0}, {3.1f, 0, 0, 0}), .axis = FORWARD,
            .at = {2.8f, 1.7f, 3.9f}, .sides = 6, .bone = HEAD, .skin = VISOR, .paired = true,
            .open = true});

static const sample_shapes round_shoulders = SHAPES(
    {RINGS({-4.6f, 3.5f, 3.2f, 0}, {-0.5f, 4.1f, 3.8f, 0}, {2.3f, 2.9f, 2.7f, 0}, {3.3f, 0, 0, 0}),
     .at = {0, 0.6f, 0}, .sides = 8, .bone = UPPER_ARM, .panel = PAULDRON, .paired = true,
     .open = true});
static const sample_shapes square_shoulders =
    SHAPES({RINGS({-4.4f, 3.4f, 3, 0}, {1.2f, 4.3f, 3.8f, 0}, {3.4f, 2.6f, 2.4f, 0}),
            .at = {0, 1, 0}, .sides = 8, .square = 0.7f, .creased = true, .bone = UPPER_ARM,
            .panel = PAULDRON, .paired = true});

static const sample_shapes radio =
    SHAPES({RINGS({-3, 1.8f, 4, 0}, {7, 2.4f, 4.8f, 0}, {9.5f, 1.4f, 3.8f, 0.8f}),
            .at = {-6.6f, 0, 0}, .bone = CHEST, .skin = GEAR},
           {PRISM(8, 27, 0.22f, 0.22f), .at = {-7, 3.2f, 0}, .bone = CHEST, .skin = SUIT});
static const sample_shapes tanks =
    SHAPES({RINGS({-5, 2.4f, 2.4f, 0}, {10, 2.4f, 2.4f, 0}, {12, 1, 1, 0}), .at = {-7, 2.7f, 0},
            .sides = 6, .bone = CHEST, .skin = GEAR, .panel = METAL, .paired = true});
static const sample_shapes jets =
    SHAPES({PRISM(0, 9, 2, 3.4f), .at = {-6.5f, 0, 0}, .bone = CHEST, .skin = GEAR},
           {RINGS({-4, 2.4f, 2.4f, -1}, {0, 1.4f, 1.4f, 0}, {13, 2, 1.8f, 0}), .at = {-7.5f, 5, 0},
            .bone = CHEST, .skin = GEAR, .paired = true});
static const sample_shapes rucksack =
    SHAPES({RINGS({-5, 2.6f, 4.6f, 0}, {2, 3.2f, 5.4f, -0.4f}, {8, 2.4f, 4.6f, 0}),
            .at = {-7, 0, 0}, .bone = CHEST, .skin = GEAR, .panel = POUCH},
           {PRISM(-6.5f, 6.5f, 2, 2), .axis = SIDEWAYS, .at = {-7, 0, 9.8f}, .sides = 6,
            .bone = CHEST, .skin = GEAR, .panel = METAL});

static const sample_shapes crest =
    SHAPES({RINGS({-5, 1.4f, 0.5f, -1.4f}, {-1, 1.6f, 0.6f, 0.6f}, {4, 0.6f, 0.5f, -0.6f}),
            .axis = FORWARD, .at = {0, 0, 8.2f}, .bone = HEAD, .panel = PAULDRON});
static const sample_shapes brim =
    SHAPES({RINGS({0, 0.9f, 4, 0}, {5.2f, 0.25f, 2.7f, -0.4f}), .axis = FORWARD,
            .at = {1.6f, 0, 6.4f}, .bone = HEAD, .skin = GEAR, .panel = METAL});
static const sample_shapes fins =
    SHAPES({RINGS({2.5f, 1.5f, 0.5f, 0}, {11, 0.3f, 0.2f, -3.5f}), .at = {-0.5f, 4.2f, 0},
            .bone = HEAD, .skin = GEAR, .panel = METAL, .paired = true});

/* A row of the table of generated players. */
typedef struct player_variant {
    const char *name;
    sample_scheme scheme;
    float bulk;
    const sample_shapes *kit[4];
} player_variant;

static const player_variant player_variants[SAMPLE_PLAYER_COUNT] = {
    {"trooper",
     {{196, 202, 208}, {70, 76, 88}, {255, 176, 40}},
     0,
     {&wide_visor, &round_shoulders, &radio, &brim}},
    {"ranger",
     {{92, 112, 66}, {58, 66, 44}, {255, 200, 70}},
     0,
     {&wide_visor, &square_shoulders, &rucksack, &brim}},
    {"breacher",
     {{66, 72, 84}, {214, 160, 40}, {255, 80, 48}},
     0.13f,
     {&goggles, &square_shoulders, &tanks, &crest}},
    {"scout",
     {{186, 156, 108}, {104, 80, 52}, {90, 240, 170}},
     -0.08f,
     {&goggles, &round_shoulders, &radio, &fins}},
    {"pilot",
     {{214, 214, 206}, {224, 110, 32}, {70, 190, 255}},
     -0.04f,
     {&dome_visor, &round_shoulders, &jets, &fins}},
    {"sapper",
     {{214, 164, 44}, {62, 62, 66}, {110, 220, 255}},
     0.08f,
     {&dome_visor, &square_shoulders, &tanks, &brim}},
    {"captain",
     {{58, 76, 122}, {206, 170, 84}, {130, 230, 255}},
     0.04f,
     {&wide_visor, &round_shoulders, &jets, &crest}},
    {"raider",
     {{128, 66, 50}, {168, 160, 144}, {190, 255, 90}},
     0.02f,
     {&goggles, &square_shoulders, &rucksack, &fins}},
};

/* Half-Life's numbers. */
static const uint8_t hit_groups[SKELETON_BONES] = {[HEAD] = 1,
                                                   [NECK] = 1,
                                                   [CHEST] = 2,
                                                   [SPINE] = 3,
                                                   [PELVIS] = 3,
                                                   [UPPER_ARM] = 4,
                                                   [FOREARM] = 4,
                                                   [HAND] = 4,
                                                   [UPPER_ARM + RIGHT] = 5,
                                                   [FOREARM + RIGHT] = 5,
                                                   [HAND + RIGHT] = 5,
                                                   [THIGH] = 6,
                                                   [CALF] = 6,
                                                   [FOOT] = 6,
                                                   [THIGH + RIGHT] = 7,
                                                   [CALF + RIGHT] = 7,
                                                   [FOOT + RIGHT] = 7};

static sample_files build_player(uint32_t variant, const char *suffix, uint32_t extra_cuts)
{
    const player_variant *chosen = &player_variants[variant % SAMPLE_PLAYER_COUNT];
    sample_builder builder = {
        .skins = {&armor, &helmet, &suit, &gear, &visor},
        .scheme = chosen->scheme,
        .extra_cuts = extra_cuts,
        .bulk = chosen->bulk,
        .first_left_bone = CLAVICLE,
        .left_bone_count = RIGHT,
        .hit_groups = hit_groups,
    };
    sample_add_shapes(&builder, body, (mrw_vec3){0});
    for (size_t i = 0; i < SAMPLE_COUNT(chosen->kit); i++)
        sample_add_shapes(&builder, *chosen->kit[i], (mrw_vec3){0});

    char name[64];
    snprintf(name, sizeof name, "%s%s.mdl", chosen->name, suffix);
    sample_skeleton *skeleton = sample_skeleton_create();
    mrw_mdl_controller head_turn = {
        .bone = HEAD, .motion = MRW_MDL_ROTATE_X << 2, .start = -40, .end = 40};
    sample_attachment eyes = {"eyes", HEAD, {5.5f, 0, 3.8f}};
    sample_model model = {
        .name = name,
        .box = {{-28, -24, 0}, {32, 24, 80}},
        .bones = skeleton->bones,
        .bone_count = SKELETON_BONES,
        .controllers = &head_turn,
        .controller_count = 1,
        .attachments = &eyes,
        .attachment_count = 1,
        .sequences = skeleton->sequences,
        .sequence_count = SAMPLE_SEQUENCE_COUNT,
    };
    sample_files files = sample_build(&builder, model);
    free(skeleton);
    return files;
}

sample_files sample_player(uint32_t variant)
{
    return build_player(variant, "", 0);
}

sample_files sample_heavy_player(uint32_t variant)
{
    return build_player(variant, "_heavy", HEAVY_CUTS);
}
