#include "demo.h"

#include "samples.h"
#include "shape.h"

typedef struct placement {
    const char *model;
    int x, y, z, yaw;
} placement;

typedef struct soldier {
    placement place;
    const char *weapon;
    sample_player_sequence sequence;
    int frame, aim, hue;
} soldier;

/* The camera looks along -X, so +Y is to the right. */
static const char opening[] =
    "{\"version\": 1, \"size\": [1280, 640], \"background\": [12, 16, 26],\n"
    " \"camera\": {\"origin\": [196, 0, 58], \"angles\": [7, 180, 0], \"fov_y\": 32, \"near\": 8, "
    "\"far\": 2048},\n"
    " \"fog\": {\"mode\": \"linear\", \"start\": 170, \"end\": 440, \"color\": [12, 16, 26]},\n"
    " \"entities\": [";

static const char lighting[] =
    "\"lighting\": {\"ambient\": 72, \"shade\": 183, \"color\": [1, 0.97, 0.92], "
    "\"direction\": [-0.58, 0.5, -0.643]}";

static const soldier squad[] = {
    {{"trooper", 40, -2, 0, -14}, "p_rifle", SAMPLE_IDLE, 0, 0, 150},
    {{"breacher", 8, -42, 0, -38}, "p_scattergun", SAMPLE_AIM, 0, 127, 0},
    {{"captain", 4, 40, 0, 34}, "p_plasma", SAMPLE_AIM, 6, 105, 24},
    {{"ranger", 30, 66, 0, 48}, "p_longshot", SAMPLE_CROUCH_AIM, 0, 120, 18},
    {{"pilot", -8, -88, 0, -42}, "p_rifle", SAMPLE_RUN, 5, 0, 12},
};

static const placement props[] = {
    {"floor", 0, 0, 0, 0},         {"wall", -120, 0, 0, 0},      {"cargo", -70, -20, 0, 12},
    {"crate", -72, -22, 38, -8},   {"crate", -78, 24, 0, 30},    {"barrel", -48, 96, 0, 0},
    {"barrel", -72, 116, 0, 70},   {"canister", -40, 120, 0, 0}, {"barrier", -56, -128, 0, 15},
    {"terminal", -98, 76, 0, -10}, {"fence", -92, -82, 0, 0},    {"cone", 44, -68, 0, 0},
    {"ammo_box", 46, 32, 0, -25},  {"medkit", 52, -34, 0, 20},   {"fern", -90, 150, 0, 30},
};

static const placement lamps[] = {{"lamp", -96, -122, 0, 20}, {"lamp", -96, 122, 0, -20}};

/* Leaves the entity open for more keys. */
static void begin_entity(FILE *file, size_t *count, const char *model, placement at)
{
    fprintf(file,
            "%s\n  {\"model\": \"%s.mdl\", \"origin\": [%d, %d, %d], \"angles\": [0, %d, 0], %s",
            *count > 0 ? "}," : "", model, at.x, at.y, at.z, at.yaw, lighting);
    ++*count;
}

void sample_print_demo(FILE *file)
{
    size_t count = 0;
    fputs(opening, file);
    for (size_t i = 0; i < SAMPLE_COUNT(props); i++)
        begin_entity(file, &count, props[i].model, props[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(squad); i++) {
        const soldier *member = &squad[i];
        begin_entity(file, &count, "shadow", member->place);
        fputs(", \"render_mode\": \"texture\", \"render_amount\": 36", file);
        begin_entity(file, &count, member->place.model, member->place);
        fprintf(file,
                ", \"sequence\": %d, \"frame\": %d, \"blending\": [%d, 0], \"controllers\": [127, "
                "0, 0, 0], "
                "\"top_color\": %d, \"bottom_color\": %d",
                (int)member->sequence, member->frame, member->aim, member->hue, member->hue);
        size_t carrier = count - 1;
        begin_entity(file, &count, member->weapon, member->place);
        fprintf(file, ", \"follow\": %zu", carrier);
    }
    /* Their beams are additive, so they come after all that shows through them. */
    for (size_t i = 0; i < SAMPLE_COUNT(lamps); i++)
        begin_entity(file, &count, lamps[i].model, lamps[i]);
    fputs("}]}\n", file);
}
