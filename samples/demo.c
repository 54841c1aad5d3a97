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
    " \"camera\": {\"origin\": [214, 0, 60], \"angles\": [7, 180, 0], \"fov_y\": 32, \"near\": 8, "
    "\"far\": 2048},\n"
    " \"fog\": {\"mode\": \"linear\", \"start\": 215, \"end\": 450, \"color\": [12, 16, 26]},\n"
    " \"entities\": [";

static const char lighting[] =
    "\"lighting\": {\"ambient\": 84, \"shade\": 171, \"color\": [1, 0.97, 0.92], "
    "\"direction\": [-0.7, 0.42, -0.578]}";

static const soldier squad[] = {
    {{"trooper", 50, -4, 0, 16}, "p_rifle", SAMPLE_IDLE, 0, 0, 150},
    {{"breacher", 14, -44, 0, 4}, "p_scattergun", SAMPLE_WALK, 17, 0, 0},
    {{"captain", 0, 36, 0, 44}, "p_plasma", SAMPLE_AIM, 6, 100, 38},
    {{"ranger", 22, 64, 0, 34}, "p_longshot", SAMPLE_CROUCH_AIM, 0, 120, 20},
    {{"pilot", -12, -94, 0, 62}, "p_rifle", SAMPLE_RUN, 5, 0, 14},
};

static const placement hangar[] = {{"floor", 0, 0, 0, 0}, {"wall", -120, 0, 0, 0}};

static const placement props[] = {
    {"cargo", -76, -34, 0, 12},    {"crate", -78, -36, 38, -8},   {"crate", -84, 16, 0, 30},
    {"ammo_box", -82, 16, 32, 10}, {"barrel", -44, 128, 0, 0},    {"barrel", -76, 140, 0, 70},
    {"canister", -18, 120, 0, 0},  {"barrier", -50, -136, 0, 15}, {"terminal", -98, 84, 0, -10},
    {"fence", -96, -88, 0, 0},     {"cone", 40, -82, 0, 0},       {"medkit", -36, 18, 0, -20},
};

static const placement lamps[] = {{"lamp", -96, -140, 0, 20}, {"lamp", -100, 116, 0, -20}};

/* Leaves the entity open for more keys. */
static void begin_entity(FILE *file, size_t *count, const char *model, placement at)
{
    fprintf(file,
            "%s\n  {\"model\": \"%s.mdl\", \"origin\": [%d, %d, %d], \"angles\": [0, %d, 0], %s",
            *count > 0 ? "}," : "", model, at.x, at.y, at.z, at.yaw, lighting);
    ++*count;
}

static void add_shadow(FILE *file, size_t *count, placement at)
{
    if (at.z == 0) {
        begin_entity(file, count, "shadow", at);
        fputs(", \"render_mode\": \"texture\", \"render_amount\": 36", file);
    }
}

void sample_print_demo(FILE *file)
{
    size_t count = 0;
    fputs(opening, file);
    for (size_t i = 0; i < SAMPLE_COUNT(hangar); i++)
        begin_entity(file, &count, hangar[i].model, hangar[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(props); i++)
        begin_entity(file, &count, props[i].model, props[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(squad); i++) {
        const soldier *member = &squad[i];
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
    /* As in an engine, what blends comes after all that shows through it. */
    for (size_t i = 0; i < SAMPLE_COUNT(props); i++)
        add_shadow(file, &count, props[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(squad); i++)
        add_shadow(file, &count, squad[i].place);
    for (size_t i = 0; i < SAMPLE_COUNT(lamps); i++)
        begin_entity(file, &count, lamps[i].model, lamps[i]);
    fputs("}]}\n", file);
}
