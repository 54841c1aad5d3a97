/* Version 1 of the scene format, which docs/reference/scenes.md describes. */
#include "picture.h"
#include "scene.h"

#include <float.h>
#include <math.h>

#define MAX_FILE_BYTES (16u << 20)
#define MAX_MESSAGES 20u
#define MAX_ENTITIES 65536u
#define MAX_LIGHTS 1024u
#define MAX_PRESETS 4096u /* of all entities together */

static const mrw_json_range ANY = {-1e9, 1e9, false}, POSITIVE = {1e-6, 1e9, false};
static const mrw_json_range NOT_NEGATIVE = {0, 1e9, false}, FRACTION = {0, 1, false};
static const mrw_json_range BYTE = {0, 255, false}, WHOLE_BYTE = {0, 255, true};

static bool read_vector(const mrw_json *value, const mrw_json_range *allowed, mrw_vec3 *vector)
{
    float numbers[3];
    bool found = mrw_json_numbers(value, 3, allowed, numbers);
    if (found)
        *vector = (mrw_vec3){numbers[0], numbers[1], numbers[2]};
    return found;
}

static mrw_rgb read_color(const mrw_json *value)
{
    float numbers[3] = {0};
    mrw_json_numbers(value, 3, &WHOLE_BYTE, numbers);
    return (mrw_rgb){(uint8_t)numbers[0], (uint8_t)numbers[1], (uint8_t)numbers[2]};
}

static uint8_t read_byte(const mrw_json *value, float fallback)
{
    mrw_json_numbers(value, 1, &WHOLE_BYTE, &fallback);
    return (uint8_t)fallback;
}

/* A float would round a large one. */
static bool read_index(const mrw_json *value, uint32_t *index)
{
    bool found =
        value && mrw_json_numbers(value, 1, &(mrw_json_range){0, INT32_MAX, true}, &(float){0});
    if (found)
        *index = (uint32_t)value->number;
    return found;
}

/* The index of the name, or 0 for the default. */
static int32_t read_name(const mrw_json *value, const char *const *names)
{
    int32_t index = mrw_json_choice(value, names);
    return index < 0 ? 0 : index;
}

/* The first item, if it is an array of at most `most`. */
static const mrw_json *read_list(const mrw_json *list, uint32_t most, uint32_t *count)
{
    bool fits = list && mrw_json_collection(list, MRW_JSON_ARRAY, most) && list->count <= most;
    *count = fits ? list->count : 0;
    return fits ? list->first : NULL;
}

static const mrw_json *required_if(bool is_required, const mrw_json *object, const char *key)
{
    return is_required ? mrw_json_required(object, key) : mrw_json_optional(object, key);
}

static void read_camera(const mrw_json *object, mrw_camera_desc *camera)
{
    mrw_json_record(object, NAMES("origin", "angles", "fov_y", "near", "far"));
    read_vector(mrw_json_required(object, "origin"), &ANY, &camera->origin);
    read_vector(mrw_json_required(object, "angles"), &ANY, &camera->angles);
    mrw_json_numbers(mrw_json_required(object, "fov_y"), 1, &(mrw_json_range){0.01, 179.9, false},
                     &camera->fov_y);
    mrw_json_numbers(mrw_json_required(object, "near"), 1, &POSITIVE, &camera->near_plane);
    const mrw_json *far_plane = mrw_json_required(object, "far");
    if (mrw_json_numbers(far_plane, 1, &POSITIVE, &camera->far_plane) &&
        camera->far_plane <= camera->near_plane)
        mrw_json_fail(far_plane, "it must be greater than near");
}

static void read_gamma(const mrw_json *object, mrw_gamma *gamma)
{
    const mrw_json_range powers = {1, 4, false};
    mrw_json_record(object, NAMES("gamma", "texgamma", "lightgamma", "brightness"));
    mrw_json_numbers(mrw_json_optional(object, "gamma"), 1, &powers, &gamma->gamma);
    mrw_json_numbers(mrw_json_optional(object, "texgamma"), 1, &powers, &gamma->texgamma);
    mrw_json_numbers(mrw_json_optional(object, "lightgamma"), 1, &powers, &gamma->lightgamma);
    mrw_json_numbers(mrw_json_optional(object, "brightness"), 1, &(mrw_json_range){0, 100, false},
                     &gamma->brightness);
}

static void read_fog(const mrw_json *object, mrw_fog *fog)
{
    mrw_json_record(object, NAMES("mode", "color", "start", "end", "density"));
    fog->mode = (mrw_fog_mode)read_name(mrw_json_required(object, "mode"),
                                        NAMES("none", "linear", "exp", "exp2"));
    mrw_rgb color = read_color(required_if(fog->mode != MRW_FOG_NONE, object, "color"));
    fog->color = (mrw_vec3){(float)color.r / 255, (float)color.g / 255, (float)color.b / 255};
    bool is_linear = fog->mode == MRW_FOG_LINEAR;
    mrw_json_numbers(required_if(is_linear, object, "start"), 1, &ANY, &fog->start);
    mrw_json_numbers(required_if(is_linear, object, "end"), 1, &ANY, &fog->end);
    mrw_json_numbers(required_if(fog->mode > MRW_FOG_LINEAR, object, "density"), 1, &NOT_NEGATIVE,
                     &fog->density);
}

static void read_lighting(const mrw_json *object, mrw_light *light)
{
    mrw_json_record(object, NAMES("ambient", "shade", "direction", "color"));
    light->color = (mrw_vec3){1, 1, 1};
    mrw_json_numbers(mrw_json_required(object, "ambient"), 1, &BYTE, &light->ambient);
    mrw_json_numbers(mrw_json_required(object, "shade"), 1, &BYTE, &light->shade);
    read_vector(mrw_json_required(object, "direction"), &ANY, &light->direction);
    /* To the library, zeros are the default colour. Here they are black. */
    if (read_vector(mrw_json_optional(object, "color"), &FRACTION, &light->color))
        light->color.x = fmaxf(light->color.x, FLT_MIN);
}

static void read_playback(const mrw_json *object, mrw_playback *playback,
                          const char **sequence_name)
{
    const mrw_json *sequence = mrw_json_optional(object, "sequence");
    if (sequence_name && mrw_json_is(sequence, MRW_JSON_STRING))
        *sequence_name = mrw_json_text(sequence);
    else
        read_index(sequence, &playback->sequence);
    mrw_json_numbers(mrw_json_optional(object, "frame"), 1, &ANY, &playback->frame);
    mrw_json_numbers(mrw_json_optional(object, "blending"), 2, &BYTE, playback->blends);
}

static void read_pose(const mrw_json *object, entity *each)
{
    mrw_pose_desc *pose = &each->pose;
    read_vector(mrw_json_optional(object, "origin"), &ANY, &pose->origin);
    read_vector(mrw_json_optional(object, "angles"), &ANY, &pose->angles);
    mrw_json_numbers(mrw_json_optional(object, "scale"), 1, &POSITIVE, &pose->scale);
    mrw_json_boolean(mrw_json_optional(object, "mirrored"), &pose->mirrored);
    read_playback(object, &pose->playback, &each->sequence_name);
    mrw_json_numbers(mrw_json_optional(object, "controllers"), 4, &BYTE, pose->controllers);
    mrw_json_numbers(mrw_json_optional(object, "mouth"), 1, &BYTE, &pose->mouth);
    read_index(mrw_json_optional(object, "gait_sequence"), &pose->gait_sequence);
    mrw_json_numbers(mrw_json_optional(object, "gait_frame"), 1, &ANY, &pose->gait_frame);

    const mrw_json *previous = mrw_json_optional(object, "previous");
    mrw_json_record(previous, NAMES("sequence", "frame", "blending", "weight"));
    read_playback(previous, &pose->previous, NULL);
    mrw_json_numbers(mrw_json_required(previous, "weight"), 1, &FRACTION, &pose->previous_weight);
}

static void read_appearance(const mrw_json *object, mrw_draw_desc *draw)
{
    read_index(mrw_json_optional(object, "body"), &draw->body);
    read_index(mrw_json_optional(object, "skin"), &draw->skin);
    draw->render_mode = (mrw_render_mode)read_name(
        mrw_json_optional(object, "render_mode"),
        NAMES("normal", "color", "texture", "glow", "solid", "additive"));
    draw->glow_shell =
        read_name(mrw_json_optional(object, "render_fx"), NAMES("none", "glow_shell")) == 1;
    draw->render_amount = read_byte(mrw_json_optional(object, "render_amount"), 255);
    draw->render_color = read_color(mrw_json_optional(object, "render_color"));
    draw->team_colors.top = read_byte(mrw_json_optional(object, "top_color"), 0);
    draw->team_colors.bottom = read_byte(mrw_json_optional(object, "bottom_color"), 0);
    draw->culling =
        (mrw_culling)read_name(mrw_json_optional(object, "cull"), NAMES("hidden", "none"));
    read_lighting(mrw_json_required(object, "lighting"), &draw->light);

    const mrw_json *shadow = mrw_json_optional(object, "shadow");
    mrw_json_record(shadow, NAMES("ground", "stenciled"));
    draw->shadow.cast =
        mrw_json_numbers(mrw_json_required(shadow, "ground"), 1, &ANY, &draw->shadow.ground);
    draw->shadow.stenciled = true;
    mrw_json_boolean(mrw_json_optional(shadow, "stenciled"), &draw->shadow.stenciled);
}

static void read_presets(const mrw_json *list, entity *wearer, scene *shown)
{
    for (const mrw_json *item = read_list(list, MAX_PRESETS, &(uint32_t){0}); item;
         item = item->next) {
        if (shown->preset_count == MAX_PRESETS)
            mrw_json_fail(item, "a scene may name at most %u presets", MAX_PRESETS);
        else if (mrw_json_text(item))
            shown->presets[shown->preset_count++] = (preset_use){wearer, item};
    }
}

static void read_entity(const mrw_json *object, scene *shown)
{
    mrw_json_record(object,
                    NAMES("model", "lighting", "origin", "angles", "scale", "mirrored", "sequence",
                          "frame", "blending", "controllers", "mouth", "gait_sequence",
                          "gait_frame", "previous", "follow", "body", "skin", "top_color",
                          "bottom_color", "render_mode", "render_amount", "render_color",
                          "render_fx", "shadow", "cull", "materials", "presets"));
    entity *each = &shown->entities[object->index];
    each->model_path = mrw_json_text(mrw_json_required(object, "model"));
    read_pose(object, each);
    read_appearance(object, &each->draw);
    each->draw.origin = each->pose.origin;
    each->materials = mrw_json_optional(object, "materials");
    mrw_json_collection(each->materials, MRW_JSON_OBJECT, UINT32_MAX);
    read_presets(mrw_json_optional(object, "presets"), each, shown);

    uint32_t parent;
    const mrw_json *follow = mrw_json_optional(object, "follow");
    if (!read_index(follow, &parent))
        return;
    if (parent < object->index)
        each->parent = &shown->entities[parent];
    else
        mrw_json_fail(follow, "it must be the number of an earlier entity");
}

static void read_entity_light(const mrw_json *object, mrw_entity_light *light)
{
    mrw_json_record(object, NAMES("origin", "radius", "color"));
    read_vector(mrw_json_required(object, "origin"), &ANY, &light->origin);
    mrw_json_numbers(mrw_json_required(object, "radius"), 1, &NOT_NEGATIVE, &light->radius);
    light->color = read_color(mrw_json_required(object, "color"));
}

static uint32_t read_switch(const mrw_json *value, uint32_t flags)
{
    bool on = false;
    mrw_json_boolean(value, &on);
    return on ? flags : 0;
}

static void read_root(const mrw_json *root, scene *shown)
{
    mrw_json_record(root,
                    NAMES("version", "size", "background", "camera", "entities", "gamma", "fog",
                          "entity_lights", "time", "fullbright", "two_sided", "order"));
    float size[2] = {0};
    mrw_json_numbers(mrw_json_required(root, "size"), 2,
                     &(mrw_json_range){1, MAX_PICTURE_SIDE, true}, size);
    shown->size[0] = (uint32_t)size[0];
    shown->size[1] = (uint32_t)size[1];
    shown->background = read_color(mrw_json_required(root, "background"));
    read_camera(mrw_json_required(root, "camera"), &shown->camera);
    read_gamma(mrw_json_optional(root, "gamma"), &shown->gamma);
    shown->honored_flags =
        read_switch(mrw_json_optional(root, "fullbright"), MRW_TEXTURE_FULLBRIGHT) |
        read_switch(mrw_json_optional(root, "two_sided"), MRW_TEXTURE_BOTH_SIDES);
    read_fog(mrw_json_optional(root, "fog"), &shown->pass.fog);
    mrw_json_numbers(mrw_json_optional(root, "time"), 1, &ANY, &shown->pass.time);

    const mrw_json *item =
        read_list(mrw_json_optional(root, "entity_lights"), MAX_LIGHTS, &shown->light_count);
    shown->lights = allocate(shown->light_count, sizeof *shown->lights);
    for (; item; item = item->next)
        read_entity_light(item, &shown->lights[item->index]);
    item = read_list(mrw_json_required(root, "entities"), MAX_ENTITIES, &shown->entity_count);
    shown->entities = allocate(shown->entity_count, sizeof *shown->entities);
    shown->presets = allocate(MAX_PRESETS, sizeof *shown->presets);
    for (; item; item = item->next)
        read_entity(item, shown);
    if (read_name(mrw_json_optional(root, "order"), NAMES("listed", "engine")) == 1)
        sort_scene(shown);
}

static void report_fault(void *user, const mrw_fault *fault)
{
    (void)user;
    report("%s", fault->message);
}

mrw_json *read_json_file(const char *path)
{
    note_input(NULL, path);
    mrw_json_desc desc = {.name = path,
                          .size_limit = MAX_FILE_BYTES,
                          .report = report_fault,
                          .report_limit = MAX_MESSAGES,
                          .lenient = true};
    char *text = read_file(path, MAX_FILE_BYTES, &desc.size);
    desc.data = text;
    mrw_error error = {0};
    mrw_json *root = text ? mrw_json_create(&desc, &error) : NULL;
    /* That can happen before there is a file to have faults. */
    if (error.code == MRW_ERROR_OUT_OF_MEMORY)
        report_error(&error);
    free(text);
    return root;
}

bool read_scene_file(scene *shown, const char *path)
{
    *shown = (scene){.path = path, .document = read_json_file(path)};
    uint32_t version = 1;
    read_index(mrw_json_required(shown->document, "version"), &version);
    if (version != 1)
        return FAIL("%s: it has version %u, and only version 1 can be read", path, version);
    read_root(shown->document, shown);
    return mrw_json_verify(shown->document, NULL);
}
