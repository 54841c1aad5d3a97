/* Things that stand still: the props, and the demo's set. */
#include "samples.h"
#include "shape.h"

#include <marrow/model.h>

static const sample_skin wood = {
    "wood.bmp", 0, 64, 64,
    PANELS(STROKES({PLANKS, BASE, 17, 0, 0, 100, 100}, {PLATE, BASE, 20, 0, 0, 16, 100},
                   {PLATE, BASE, 20, 84, 0, 16, 100}, {PLATE, BASE, 21, 0, 0, 100, 16},
                   {PLATE, BASE, 19, 0, 84, 100, 16}, {PLATE, ACCENT, 19, 32, 38, 36, 24}))};
static const sample_skin cargo = {
    "cargo.bmp", 0, 96, 96,
    PANELS(STROKES({PLATE, DARK, 22, 0, 0, 100, 100}, {PLATE, BASE, 19, 9, 9, 82, 82},
                   {RIBS, BASE, 16, 18, 18, 64, 30}, {FILL, ACCENT, 20, 12, 70, 76, 12},
                   {STRIPES, DARK, 14, 12, 70, 76, 12}, {PLATE, DARK, 16, 36, 53, 28, 12},
                   {FILL, LIGHT, 23, 41, 57, 18, 4}))};
static const sample_skin drum = {
    "drum.bmp", 0, 64, 80,
    PANELS(STROKES({FILL, BASE, 19, 0, 0, 100, 100}, {BLOTS, BASE, 18, 0, 0, 100, 100},
                   {FILL, ACCENT, 20, 0, 38, 100, 24}, {STRIPES, DARK, 14, 0, 43, 100, 14},
                   {PLATE, BASE, 16, -9, 28, 118, 8}, {PLATE, BASE, 16, -9, 64, 118, 8},
                   {PLATE, STEEL, 15, -9, -2, 118, 8}, {PLATE, STEEL, 12, -9, 94, 118, 8}),
           STROKES({FILL, STEEL, 16, 0, 0, 100, 100}, {DISC, BASE, 15, 6, 6, 88, 88},
                   {DISC, STEEL, 18, 60, 40, 16, 16}))};
static const sample_skin kit = {
    "kit.bmp", 0, 48, 40,
    PANELS(STROKES({PLATE, BASE, 18, 0, 0, 100, 100}, {PLATE, BASE, 21, 0, 0, 100, 26},
                   {FILL, ACCENT, 20, 44, 38, 12, 46}, {FILL, ACCENT, 20, 32, 54, 36, 14},
                   {PLATE, STEEL, 18, 10, 14, 14, 28}, {PLATE, STEEL, 18, 76, 14, 14, 28}))};
static const sample_skin banded = {
    "banded.bmp", 0, 16, 32,
    PANELS(STROKES({FILL, BASE, 20, 0, 0, 100, 100}, {FILL, ACCENT, 21, 0, 22, 100, 14},
                   {FILL, ACCENT, 21, 0, 50, 100, 14}, {FILL, DARK, 18, 0, 86, 100, 14}))};
static const sample_skin stone = {
    "stone.bmp", 0, 72, 56,
    PANELS(STROKES({FILL, BASE, 19, 0, 0, 100, 100}, {BLOTS, BASE, 18, 0, 0, 100, 100},
                   {FILL, ACCENT, 19, 0, 12, 100, 22}, {STRIPES, DARK, 16, 0, 12, 100, 22}),
           STROKES({FILL, BASE, 19, 0, 0, 100, 100}, {BLOTS, BASE, 16, 0, 0, 100, 100}))};
static const sample_skin rubber = {
    "rubber.bmp", 0, 32, 32,
    PANELS(STROKES({RIBS, DARK, 17, 0, 0, 100, 100}),
           STROKES({FILL, DARK, 14, 0, 0, 100, 100}, {DISC, STEEL, 17, 16, 16, 68, 68},
                   {DISC, DARK, 14, 40, 40, 20, 20}))};
static const sample_skin screen = {
    "screen.bmp", 0, 56, 48,
    PANELS(STROKES({PLATE, DARK, 20, 0, 0, 100, 100}, {RIBS, LIGHT, 16, 10, 12, 80, 52},
                   {WIRE, STEEL, 16, 10, 72, 80, 18}))};
static const sample_skin net = {
    "net.bmp", MRW_TEXTURE_MASKED, 100, 80,
    PANELS(STROKES({FILL, HOLE, 0, 0, 0, 100, 100}, {WIRE, STEEL, 18, 0, 0, 100, 100},
                   {PLATE, STEEL, 16, 0, 0, 100, 7}))};
static const sample_skin leaves = {
    "leaves.bmp", MRW_TEXTURE_MASKED, 96, 96,
    PANELS(STROKES({FILL, HOLE, 0, 0, 0, 100, 100}, {BLADES, LIGHT, 18, 0, 0, 100, 100}))};
static const sample_skin mirror = {"chrome.bmp", MRW_TEXTURE_CHROME | MRW_TEXTURE_FLAT_SHADE, 64,
                                   64, PANELS(STROKES({HORIZON, LIGHT, 19, 0, 0, 100, 100}))};
static const sample_skin deck = {
    "deck.bmp", 0, 128, 128,
    PANELS(STROKES({PLATE, BASE, 19, 0, 0, 100, 100}, {PLATE, BASE, 17, 12, 12, 76, 76},
                   {WIRE, BASE, 19, 15, 15, 70, 70}, {DISC, STEEL, 14, 4, 4, 4, 4},
                   {DISC, STEEL, 14, 92, 4, 4, 4}, {DISC, STEEL, 14, 4, 92, 4, 4},
                   {DISC, STEEL, 14, 92, 92, 4, 4}))};
static const sample_skin bulkhead = {
    "bulkhead.bmp", 0, 112, 256,
    PANELS(STROKES({PLATE, BASE, 15, 0, 0, 100, 100}, {PLATE, BASE, 18, 8, 4, 84, 34},
                   {PLATE, BASE, 19, 8, 47, 84, 38}, {RIBS, DARK, 18, 22, 70, 56, 10},
                   {PLATE, DARK, 12, 14, 40, 72, 5}, {FILL, LIGHT, 25, 18, 41.5f, 64, 2},
                   {FILL, ACCENT, 18, 0, 90, 100, 6}, {STRIPES, DARK, 14, 0, 90, 100, 6}),
           STROKES({PLATE, DARK, 22, 0, 0, 100, 100}, {RIBS, DARK, 19, 30, 0, 40, 100}))};
static const sample_skin beam = {"beam.bmp", MRW_TEXTURE_ADDITIVE | MRW_TEXTURE_FLAT_SHADE, 8, 64,
                                 PANELS(STROKES({FADE, LIGHT, 13, 0, 0, 100, 100}))};
static const sample_skin black = {"black.bmp", 0, 8, 8,
                                  PANELS(STROKES({FILL, DARK, 0, 0, 0, 100, 100}))};

/* A row of the tables of generated props and scenery. */
typedef struct prop {
    const char *name;
    sample_scheme scheme;
    const sample_skin *skins[2];
    sample_shapes shapes;
    uint32_t spread_x, spread_y; /* further copies, TILE apart, on each side of the origin */
} prop;

#define TILE 48.0f
#define YELLOW                                                                                     \
    {                                                                                              \
        232, 180, 40                                                                               \
    }
#define WHITE                                                                                      \
    {                                                                                              \
        224, 224, 220                                                                              \
    }
#define CYAN                                                                                       \
    {                                                                                              \
        90, 220, 255                                                                               \
    }

static const prop props[SAMPLE_PROP_COUNT] = {
    {"crate.mdl",
     {{164, 116, 66}, {206, 196, 170}, WHITE},
     {&wood},
     .shapes = SHAPES({PRISM(0, 32, 16, 16)})},
    {"cargo.mdl",
     {{58, 104, 128}, YELLOW, CYAN},
     {&cargo},
     .shapes = SHAPES({PRISM(0, 38, 19, 19)})},
    {"barrel.mdl",
     {{176, 48, 36}, YELLOW, WHITE},
     {&drum},
     .shapes = SHAPES({PRISM(0, 36, 12, 12), .sides = 16, .cap = 1})},
    {"canister.mdl",
     {{60, 130, 96}, WHITE, WHITE},
     {&drum},
     .shapes = SHAPES(
         {RINGS({0, 6, 6, 0}, {32, 6, 6, 0}, {37, 4, 4, 0}, {39, 1.5f, 1.5f, 0}, {43, 2, 2, 0}),
          .sides = 12, .cap = 1})},
    {"ammo_box.mdl",
     {{84, 98, 56}, YELLOW, YELLOW},
     {&cargo},
     .shapes = SHAPES({PRISM(0, 12, 7, 13)}, {PRISM(12, 14, 7.5f, 13.5f)})},
    {"medkit.mdl",
     {WHITE, {40, 170, 90}, WHITE},
     {&kit},
     .shapes = SHAPES({PRISM(0, 14, 4, 9)}, {PRISM(14, 15.5f, 0.8f, 4)})},
    {"cone.mdl",
     {{240, 96, 24}, WHITE, WHITE},
     {&banded},
     .shapes = SHAPES({RINGS({0, 8, 8, 0}, {1.4f, 8, 8, 0}, {1.5f, 5.5f, 5.5f, 0}, {21, 1, 1, 0}),
                       .sides = 12, .creased = true})},
    {"bollard.mdl",
     {YELLOW, {40, 42, 48}, WHITE},
     {&banded},
     .shapes = SHAPES(
         {RINGS({0, 4, 4, 0}, {26, 4, 4, 0}, {29, 2.8f, 2.8f, 0}, {30, 0, 0, 0}), .sides = 10})},
    {"barrier.mdl",
     {{150, 150, 146}, YELLOW, WHITE},
     {&stone},
     .shapes = SHAPES(
         {RINGS({0, 8, 22, 0}, {5, 8, 22, 0}, {12, 3.5f, 22, 0}, {26, 2.5f, 22, 0}), .cap = 1})},
    {"rock.mdl",
     {{120, 110, 98}, WHITE, WHITE},
     {&stone},
     .shapes = SHAPES({RINGS({0, 13, 16, 0}, {7, 16, 18, 1}, {16, 11, 14, -2}, {21, 4, 6, -4}),
                       .sides = 7, .creased = true, .panel = 1})},
    {"wheel.mdl",
     {WHITE, WHITE, WHITE},
     {&rubber},
     .shapes = SHAPES({RINGS({-5, 11, 11, 0}, {-3, 14, 14, 0}, {3, 14, 14, 0}, {5, 11, 11, 0}),
                       .axis = SIDEWAYS, .at = {0, 0, 14}, .sides = 14, .cap = 1})},
    {"pallet.mdl",
     {{186, 150, 100}, {150, 116, 72}, WHITE},
     {&wood},
     .shapes =
         SHAPES({PRISM(4, 5.5f, 20, 20)}, {PRISM(0, 4, 20, 2), .at = {0, 17, 0}, .paired = true},
                {PRISM(0, 4, 20, 2)})},
    {"terminal.mdl",
     {{110, 118, 130}, YELLOW, CYAN},
     {&cargo, &screen},
     .shapes = SHAPES({RINGS({0, 8, 10, 0}, {30, 5, 9, 0}, {48, 3, 11, -4})},
                      {RINGS({32, 0.5f, 8.5f, 4.6f}, {47, 0.5f, 10, -0.4f}), .skin = 1})},
    {"fence.mdl",
     {{110, 116, 124}, YELLOW, WHITE},
     {&banded, &net},
     .shapes = SHAPES({PRISM(0, 44, 1.2f, 1.2f), .at = {0, 23, 0}, .sides = 6, .paired = true},
                      {PRISM(3, 42, 0, 22), .skin = 1})},
    {"fern.mdl",
     {{170, 92, 58}, {120, 62, 40}, {84, 168, 64}},
     {&banded, &leaves},
     .shapes = SHAPES({RINGS({0, 5, 5, 0}, {11, 7.5f, 7.5f, 0}), .sides = 10},
                      {PRISM(10, 42, 0, 18), .skin = 1}, {PRISM(10, 42, 18, 0), .skin = 1})},
    {"orb.mdl",
     {{80, 84, 96}, YELLOW, {170, 200, 230}},
     {&banded, &mirror},
     .shapes = SHAPES({RINGS({0, 8, 8, 0}, {11, 3, 3, 0}), .sides = 8},
                      {RINGS({10, 0, 0, 0}, {11.3f, 5, 5, 0}, {15, 8.7f, 8.7f, 0}, {20, 10, 10, 0},
                             {25, 8.7f, 8.7f, 0}, {28.7f, 5, 5, 0}, {30, 0, 0, 0}),
                       .sides = 14, .skin = 1})},
};

static const prop scenery[SAMPLE_SCENERY_COUNT] = {
    {"floor.mdl",
     {{84, 92, 106}, YELLOW, CYAN},
     {&deck},
     SHAPES({PRISM(-4, 0, TILE / 2, TILE / 2)}),
     4,
     6},
    {"wall.mdl",
     {{74, 86, 108}, YELLOW, CYAN},
     {&bulkhead},
     SHAPES({PRISM(0, 136, 2, TILE / 2)},
            {RINGS({0, 9, 2.5f, 0}, {20, 5, 2.5f, 0}, {136, 5, 2.5f, 0}), .at = {0, TILE / 2, 0},
             .panel = 1}),
     0,
     6},
    {"lamp.mdl",
     {{70, 76, 88}, {70, 76, 88}, {255, 214, 150}},
     {&banded, &beam},
     .shapes = SHAPES(
         {RINGS({0, 5, 5, 0}, {4, 1.4f, 1.4f, 0}, {92, 1, 1, 0}), .sides = 8, .creased = true},
         {PRISM(-1, 18, 0.8f, 0.8f), .axis = FORWARD, .at = {0, 0, 92}},
         {RINGS({86, 6, 6, 0}, {90, 4, 4, 0}, {92, 1.5f, 1.5f, 0}), .at = {18, 0, 0}, .sides = 12},
         {RINGS({14, 27, 27, 0}, {86, 5, 5, 0}), .at = {18, 0, 0}, .sides = 20, .skin = 1,
          .open = true},
         {RINGS({50, 10, 10, 0}, {86, 4, 4, 0}), .at = {18, 0, 0}, .sides = 20, .skin = 1,
          .open = true})},
    /* Blended, each smaller layer darkens the ones below it, which softens the edge. */
    {"shadow.mdl",
     {WHITE, WHITE, WHITE},
     {&black},
     .shapes = SHAPES(
         {PRISM(0, 0.1f, 20, 20), .sides = 20}, {PRISM(0.1f, 0.2f, 17.5f, 17.5f), .sides = 20},
         {PRISM(0.2f, 0.3f, 15, 15), .sides = 20}, {PRISM(0.3f, 0.4f, 12, 12), .sides = 20})},
};

static sample_files build_prop(const prop *chosen)
{
    sample_builder builder = {.skins = {chosen->skins[0], chosen->skins[1]},
                              .scheme = chosen->scheme};
    for (uint32_t x = 0; x <= 2 * chosen->spread_x; x++) {
        for (uint32_t y = 0; y <= 2 * chosen->spread_y; y++) {
            mrw_vec3 offset = {((float)x - (float)chosen->spread_x) * TILE,
                               ((float)y - (float)chosen->spread_y) * TILE, 0};
            sample_add_shapes(&builder, chosen->shapes, offset);
        }
    }
    return sample_build(&builder, (sample_model){.name = chosen->name});
}

sample_files sample_prop(uint32_t kind)
{
    return build_prop(&props[kind % SAMPLE_PROP_COUNT]);
}

sample_files sample_scenery(uint32_t kind)
{
    return build_prop(&scenery[kind % SAMPLE_SCENERY_COUNT]);
}

sample_files sample_beacon(uint32_t kind)
{
    const sample_skin bulb = {"bulb.bmp", MRW_TEXTURE_FULLBRIGHT, 8, 16,
                              PANELS(STROKES({FILL, LIGHT, 25, 0, 0, 100, 100}))};
    sample_skin shade = banded;
    shade.flags = MRW_TEXTURE_TWO_SIDED;
    (void)kind;
    return build_prop(&(prop){
        "beacon.mdl",
        {{176, 48, 36}, WHITE, YELLOW},
        {&shade, &bulb},
        .shapes = SHAPES(
            {RINGS({0, 9, 9, 0}, {3, 2, 2, 0}, {14, 2, 2, 0}), .sides = 16},
            {RINGS({14, 2, 2, 0}, {19, 12, 12, 0}, {26, 17, 17, 0}), .sides = 24, .open = true},
            {RINGS({14, 1, 1, 0}, {24, 2, 2, 0}, {28, 5, 5, 0}, {32, 5, 5, 0}, {35, 0, 0, 0}),
             .sides = 14, .skin = 1})});
}
