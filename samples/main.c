/* marrow-samples: writes every generated model, and a scene that shows them, into a folder. */
#include "buffer.h"
#include "samples.h"
#include "shape.h"

#include <system.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where a model stands in the demo. */
typedef struct placement {
    const char *model;
    int x, y, z, yaw;
} placement;

/* A player in the demo, with its weapon and pose. */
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

MRW_PRINTF(2) static void print(sample_buffer *text, const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(line, sizeof line, format, values);
    va_end(values);
    sample_require(length >= 0 && (size_t)length < sizeof line, "a line of the demo is too long");
    sample_append(text, line, (size_t)length);
}

/* Leaves the entity open for more keys. */
static void begin_entity(sample_buffer *text, size_t *count, const char *model, placement at)
{
    print(text,
          "%s\n  {\"model\": \"%s.mdl\", \"origin\": [%d, %d, %d], \"angles\": [0, %d, 0], %s",
          *count > 0 ? "}," : "", model, at.x, at.y, at.z, at.yaw, lighting);
    ++*count;
}

static void add_shadow(sample_buffer *text, size_t *count, placement at)
{
    if (at.z == 0) {
        begin_entity(text, count, "shadow", at);
        print(text, ", \"render_mode\": \"texture\", \"render_amount\": 36");
    }
}

/* Prints the demo, a squad in a hangar, as a scene file, which names models that lie beside it. */
static void print_demo(sample_buffer *text)
{
    size_t count = 0;
    print(text, "%s", opening);
    for (size_t i = 0; i < SAMPLE_COUNT(hangar); i++)
        begin_entity(text, &count, hangar[i].model, hangar[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(props); i++)
        begin_entity(text, &count, props[i].model, props[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(squad); i++) {
        const soldier *member = &squad[i];
        begin_entity(text, &count, member->place.model, member->place);
        print(text,
              ", \"sequence\": %d, \"frame\": %d, \"blending\": [%d, 0], \"controllers\": [127, "
              "0, 0, 0], "
              "\"top_color\": %d, \"bottom_color\": %d",
              (int)member->sequence, member->frame, member->aim, member->hue, member->hue);
        size_t carrier = count - 1;
        begin_entity(text, &count, member->weapon, member->place);
        print(text, ", \"follow\": %zu", carrier);
    }
    /* As in an engine, what blends comes after all that shows through it. */
    for (size_t i = 0; i < SAMPLE_COUNT(props); i++)
        add_shadow(text, &count, props[i]);
    for (size_t i = 0; i < SAMPLE_COUNT(squad); i++)
        add_shadow(text, &count, squad[i].place);
    for (size_t i = 0; i < SAMPLE_COUNT(lamps); i++)
        begin_entity(text, &count, lamps[i].model, lamps[i]);
    print(text, "}]}\n");
}

static const char usage[] =
    "Usage: marrow-samples DIR\n"
    "Writes the sample models and the scene demo.json into DIR.\n\n"
    "Example: marrow-samples demo && marrow render demo/demo.json -o demo.png\n";

static bool complain(const char *name)
{
    fprintf(stderr, "marrow-samples: cannot write %s: %s\n", name, strerror(errno));
    return false;
}

static bool save(const mrw_memory_file *contents)
{
    mrw_error error;
    if (mrw_replace_file(contents->name, contents->data, contents->size, &error))
        return true;
    fprintf(stderr, "marrow-samples: %s\n", error.message);
    return false;
}

static bool save_models(sample_files (*generate)(uint32_t), uint32_t count)
{
    bool saved = true;
    for (uint32_t kind = 0; saved && kind < count; kind++) {
        sample_files model = generate(kind);
        for (size_t i = 0; saved && i < model.count; i++)
            saved = save(&model.files[i]);
        sample_files_free(&model);
    }
    return saved;
}

static bool save_demo(const char *name)
{
    sample_buffer text = {0};
    print_demo(&text);
    bool saved = save(&(mrw_memory_file){name, text.data, text.size});
    free(text.data);
    return saved;
}

static bool enter(const char *folder)
{
    return (make_folder(folder) && change_folder(folder)) || complain(folder);
}

int main(int argc, char **argv)
{
    prepare_output();
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return 0;
    }
    if (argc != 2 || argv[1][0] == '-') {
        fputs(usage, stderr);
        return 2;
    }
    bool saved = enter(argv[1]) && save_models(sample_player, SAMPLE_PLAYER_COUNT) &&
                 save_models(sample_heavy_player, 1) &&
                 save_models(sample_weapon, SAMPLE_WEAPON_COUNT) && save_models(sample_pistol, 1) &&
                 save_models(sample_view_model, 1) &&
                 save_models(sample_tentacle, SAMPLE_TENTACLE_COUNT) &&
                 save_models(sample_prop, SAMPLE_PROP_COUNT) &&
                 save_models(sample_scenery, SAMPLE_SCENERY_COUNT) &&
                 save_models(sample_beacon, 1) && save_demo("demo.json");
    return saved ? 0 : 1;
}
