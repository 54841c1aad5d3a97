/* Version 1 of the scene format, which docs/reference/scenes.md describes. */
#include "json_reader.h"
#include "picture.h"
#include "scene.h"

#include <float.h>
#include <math.h>

#define MAX_ENTITIES 65536u
#define MAX_LIGHTS 1024u

static const range ANY = {-1e9, 1e9}, POSITIVE = {1e-6, 1e9}, NOT_NEGATIVE = {0, 1e9};
static const range BYTE = {0, 255}, FRACTION = {0, 1}, INDEX = {0, INT32_MAX};

static bool read_vector(json_object *object, const char *key, presence need, range allowed,
                        mrw_vec3 *vector)
{
    float values[3];
    bool found = json_numbers(object, key, need, allowed, values, 3);
    if (found)
        *vector = (mrw_vec3){values[0], values[1], values[2]};
    return found;
}

static mrw_rgb read_color(json_object *object, const char *key, presence need)
{
    uint32_t values[3] = {0};
    json_whole_numbers(object, key, need, BYTE, values, 3);
    return (mrw_rgb){(uint8_t)values[0], (uint8_t)values[1], (uint8_t)values[2]};
}

static uint8_t read_byte(json_object *object, const char *key, uint32_t fallback)
{
    json_whole_numbers(object, key, OPTIONAL, BYTE, &fallback, 1);
    return (uint8_t)fallback;
}

static void read_camera(json_object object, mrw_camera_desc *camera)
{
    read_vector(&object, "origin", REQUIRED, ANY, &camera->origin);
    read_vector(&object, "angles", REQUIRED, ANY, &camera->angles);
    json_numbers(&object, "fov_y", REQUIRED, (range){0.01, 179.9}, &camera->fov_y, 1);
    json_numbers(&object, "near", REQUIRED, POSITIVE, &camera->near_plane, 1);
    if (json_numbers(&object, "far", REQUIRED, POSITIVE, &camera->far_plane, 1) &&
        camera->far_plane <= camera->near_plane)
        json_fault(&object, "far", "must be greater than near");
    json_close(&object);
}

static void read_gamma(json_object object, mrw_gamma *gamma)
{
    const range powers = {1, 4};
    json_numbers(&object, "gamma", OPTIONAL, powers, &gamma->gamma, 1);
    json_numbers(&object, "texgamma", OPTIONAL, powers, &gamma->texgamma, 1);
    json_numbers(&object, "lightgamma", OPTIONAL, powers, &gamma->lightgamma, 1);
    json_numbers(&object, "brightness", OPTIONAL, (range){0, 100}, &gamma->brightness, 1);
    json_close(&object);
}

static void read_fog(json_object object, mrw_fog *fog)
{
    int mode = MRW_FOG_NONE;
    json_choice(&object, "mode", REQUIRED, (const char *[]){"none", "linear", "exp", "exp2", NULL},
                &mode);
    fog->mode = (mrw_fog_mode)mode;
    mrw_rgb color = read_color(&object, "color", mode != MRW_FOG_NONE ? REQUIRED : OPTIONAL);
    fog->color = (mrw_vec3){(float)color.r / 255, (float)color.g / 255, (float)color.b / 255};
    presence linear = mode == MRW_FOG_LINEAR ? REQUIRED : OPTIONAL;
    json_numbers(&object, "start", linear, ANY, &fog->start, 1);
    json_numbers(&object, "end", linear, ANY, &fog->end, 1);
    json_numbers(&object, "density", mode > MRW_FOG_LINEAR ? REQUIRED : OPTIONAL, NOT_NEGATIVE,
                 &fog->density, 1);
    json_close(&object);
}

static void read_lighting(json_object object, mrw_light *light)
{
    light->color = (mrw_vec3){1, 1, 1};
    json_numbers(&object, "ambient", REQUIRED, BYTE, &light->ambient, 1);
    json_numbers(&object, "shade", REQUIRED, BYTE, &light->shade, 1);
    read_vector(&object, "direction", REQUIRED, ANY, &light->direction);
    /* To the library, zeros are the default colour. Here they are black. */
    if (read_vector(&object, "color", OPTIONAL, FRACTION, &light->color))
        light->color.x = fmaxf(light->color.x, FLT_MIN);
    json_close(&object);
}

static void read_playback(json_object *object, mrw_playback *playback, const char **sequence_name)
{
    if (sequence_name && json_is_text(object, "sequence"))
        json_text(object, "sequence", OPTIONAL, sequence_name);
    else
        json_whole_numbers(object, "sequence", OPTIONAL, INDEX, &playback->sequence, 1);
    json_numbers(object, "frame", OPTIONAL, ANY, &playback->frame, 1);
    json_numbers(object, "blending", OPTIONAL, BYTE, playback->blends, 2);
}

static void read_pose(json_object *object, entity *each)
{
    mrw_pose_desc *pose = &each->pose;
    read_vector(object, "origin", OPTIONAL, ANY, &pose->origin);
    read_vector(object, "angles", OPTIONAL, ANY, &pose->angles);
    json_numbers(object, "scale", OPTIONAL, POSITIVE, &pose->scale, 1);
    json_truth(object, "mirrored", &pose->mirrored);
    read_playback(object, &pose->playback, &each->sequence_name);
    json_numbers(object, "controllers", OPTIONAL, BYTE, pose->controllers, 4);
    json_numbers(object, "mouth", OPTIONAL, BYTE, &pose->mouth, 1);
    json_whole_numbers(object, "gait_sequence", OPTIONAL, INDEX, &pose->gait_sequence, 1);
    json_numbers(object, "gait_frame", OPTIONAL, ANY, &pose->gait_frame, 1);

    json_object previous = json_member(object, "previous", OPTIONAL);
    read_playback(&previous, &pose->previous, NULL);
    json_numbers(&previous, "weight", REQUIRED, FRACTION, &pose->previous_weight, 1);
    json_close(&previous);
}

static void read_look(json_object *object, mrw_draw_desc *draw)
{
    static const char *const modes[] = {"normal", "color",    "texture", "glow",
                                        "solid",  "additive", NULL};
    int mode = MRW_RENDER_NORMAL, effect = 0;
    json_whole_numbers(object, "body", OPTIONAL, INDEX, &draw->body, 1);
    json_whole_numbers(object, "skin", OPTIONAL, INDEX, &draw->skin, 1);
    json_choice(object, "render_mode", OPTIONAL, modes, &mode);
    json_choice(object, "render_fx", OPTIONAL, (const char *[]){"none", "glow_shell", NULL},
                &effect);
    draw->render_mode = (mrw_render_mode)mode;
    draw->glow_shell = effect == 1;
    draw->render_amount = read_byte(object, "render_amount", 255);
    draw->render_color = read_color(object, "render_color", OPTIONAL);
    draw->team_colors.top = read_byte(object, "top_color", 0);
    draw->team_colors.bottom = read_byte(object, "bottom_color", 0);
    read_lighting(json_member(object, "lighting", REQUIRED), &draw->light);

    json_object shadow = json_member(object, "shadow", OPTIONAL);
    draw->shadow.cast = json_numbers(&shadow, "ground", REQUIRED, ANY, &draw->shadow.ground, 1);
    draw->shadow.stenciled = true;
    json_truth(&shadow, "stenciled", &draw->shadow.stenciled);
    json_close(&shadow);
}

static void read_entities(json_object *root, scene *stage)
{
    const cJSON *item = json_list(root, "entities", REQUIRED, MAX_ENTITIES, &stage->entity_count);
    stage->entities = allocate(stage->entity_count, sizeof *stage->entities);
    for (uint32_t i = 0, parent; item; i++, item = item->next) {
        json_object object = json_item(root, "entities", item, i);
        entity *each = &stage->entities[i];
        json_text(&object, "model", REQUIRED, &each->model_path);
        read_pose(&object, each);
        read_look(&object, &each->draw);
        each->materials = json_member(&object, "materials", OPTIONAL).node;
        each->draw.origin = each->pose.origin;
        if (json_whole_numbers(&object, "follow", OPTIONAL, INDEX, &parent, 1)) {
            if (parent < i)
                each->parent = &stage->entities[parent];
            else
                json_fault(&object, "follow", "must be the number of an earlier entity");
        }
        json_close(&object);
    }
}

static void read_lights(json_object *root, scene *stage)
{
    const cJSON *item = json_list(root, "entity_lights", OPTIONAL, MAX_LIGHTS, &stage->light_count);
    stage->lights = allocate(stage->light_count, sizeof *stage->lights);
    for (uint32_t i = 0; item; i++, item = item->next) {
        json_object object = json_item(root, "entity_lights", item, i);
        mrw_entity_light *light = &stage->lights[i];
        read_vector(&object, "origin", REQUIRED, ANY, &light->origin);
        json_numbers(&object, "radius", REQUIRED, NOT_NEGATIVE, &light->radius, 1);
        light->color = read_color(&object, "color", REQUIRED);
        json_close(&object);
    }
}

bool read_scene_file(scene *stage, const char *path)
{
    json_file file;
    json_object root = json_open(&file, path);
    *stage = (scene){.path = path, .document = file.root};
    uint32_t version = 1;
    json_whole_numbers(&root, "version", REQUIRED, INDEX, &version, 1);
    if (version != 1)
        return FAIL("%s: it has version %u, and only version 1 can be read", path, version);

    json_whole_numbers(&root, "size", REQUIRED, (range){1, MAX_PICTURE_SIDE}, stage->size, 2);
    stage->background = read_color(&root, "background", REQUIRED);
    read_camera(json_member(&root, "camera", REQUIRED), &stage->camera);
    read_gamma(json_member(&root, "gamma", OPTIONAL), &stage->gamma);
    read_fog(json_member(&root, "fog", OPTIONAL), &stage->pass.fog);
    json_numbers(&root, "time", OPTIONAL, ANY, &stage->pass.time, 1);
    read_lights(&root, stage);
    read_entities(&root, stage);
    json_close(&root);
    return file.faults == 0;
}
