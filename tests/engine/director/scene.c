/* The script's entities, lights and beams, which stand still until it clears them. */
#include "director.h"

#include <stdlib.h>
#include <string.h>

#define LIFE_SECONDS 3600
/* Above the map's own. The engine keeps team colours by this number. */
#define FIRST_ENTITY_NUMBER 100
#define LOCAL_PLAYER 1

typedef enum field_type {
    BYTES,
    SHORTS,
    INTEGERS,
    FLOATS
} field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    size_t count;
} field;

static const field fields[] = {
    {"at", offsetof(scene_state, origin), FLOATS, 3},
    {"angles", offsetof(scene_state, angles), FLOATS, 3},
    {"sequence", offsetof(scene_state, sequence), INTEGERS, 1},
    {"frame", offsetof(scene_state, frame), FLOATS, 1},
    {"rate", offsetof(scene_state, frame_rate), FLOATS, 1},
    {"team", offsetof(scene_state, team_colors), BYTES, 2},
    {"skin", offsetof(scene_state, skin), SHORTS, 1},
    {"body", offsetof(scene_state, body), INTEGERS, 1},
    {"scale", offsetof(scene_state, scale), FLOATS, 1},
    {"effects", offsetof(scene_state, effects), INTEGERS, 1},
    {"mode", offsetof(scene_state, render_mode), INTEGERS, 1},
    {"amount", offsetof(scene_state, render_amount), INTEGERS, 1},
    {"color", offsetof(scene_state, render_color), BYTES, 3},
    {"fx", offsetof(scene_state, render_effect), INTEGERS, 1},
};

/* Reads numbers that spaces or commas separate, and returns what follows them. */
static char *read_numbers(char *text, float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *start = text + (*text == ',');
        numbers[i] = strtof(start, &text);
        if (text == start)
            director_fail("expected a number", start);
    }
    return text;
}

static void set_field(scene_state *state, const field *which, char *text)
{
    float numbers[3];
    read_numbers(text, numbers, which->count);
    void *place = (char *)state + which->offset;
    for (size_t i = 0; i < which->count; i++) {
        if (which->type == BYTES)
            ((uint8_t *)place)[i] = (uint8_t)numbers[i];
        else if (which->type == SHORTS)
            ((int16_t *)place)[i] = (int16_t)numbers[i];
        else if (which->type == INTEGERS)
            ((int32_t *)place)[i] = (int32_t)numbers[i];
        else
            ((float *)place)[i] = numbers[i];
    }
}

static int precached_index(director *self, const char *name)
{
    int index;
    if (!self->engine.precached_model(name, &index))
        director_fail("the map does not precache", name);
    return index;
}

static void set_option(director *self, scene_state *state, char *option)
{
    char *value = option + strcspn(option, "=");
    if (*value)
        *value++ = '\0';
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (strcmp(option, fields[i].name) == 0) {
            set_field(state, &fields[i], value);
            return;
        }
    }
    if (strcmp(option, "weapon") == 0) {
        state->weapon_model = precached_index(self, value);
    } else if (strcmp(option, "follow") == 0) {
        state->movement = SCENE_MOVEMENT_FOLLOW;
        state->followed = state->number - 1;
    } else {
        director_fail("unknown option", option);
    }
}

static void describe(director *self, scene_entity *entity, int number, char *arguments)
{
    *entity = (scene_entity){.index = number};
    scene_state *state = &entity->current;
    *state = (scene_state){.number = number,
                           .render_amount = 255,
                           .controllers = {127, 127, 127, 127},
                           .blending = {127, 127}};

    char *rest;
    const char *name = strtok_r(arguments, " ", &rest);
    if (name)
        entity->model = self->engine.precached_model(name, &state->model_index);
    if (name && !entity->model)
        entity->model = self->studio.model_for_name(name, false);
    if (!entity->model)
        director_fail("cannot load the model", arguments);
    for (char *option; (option = strtok_r(NULL, " ", &rest));)
        set_option(self, state, option);

    entity->origin = state->origin;
    entity->angles = state->angles;
    entity->previous = *state;
}

static void add_entity(director *self, char *arguments, bool is_player)
{
    director_scene *scene = &self->scene;
    if (scene->entity_count == DIRECTOR_MAX_ENTITIES)
        director_fail("too many entities", arguments);
    int number = is_player ? LOCAL_PLAYER : FIRST_ENTITY_NUMBER + (int)scene->entity_count;
    scene_entity *entity = &scene->entities[scene->entity_count++];
    describe(self, entity, number, arguments);
    entity->is_player = is_player;
}

static void add_light(director *self, char *arguments)
{
    float n[7];
    read_numbers(arguments, n, 7);
    engine_point_light *light = self->engine.effects->allocate_entity_light(0);
    light->origin = (mrw_vec3){n[0], n[1], n[2]};
    light->radius = n[3];
    light->color = (mrw_rgb){(uint8_t)n[4], (uint8_t)n[5], (uint8_t)n[6]};
    light->end_time = self->engine.client_time() + LIFE_SECONDS;
}

static void add_beam(director *self, char *arguments)
{
    float n[10];
    read_numbers(arguments, n, 10);
    const mrw_vec3 start = {n[0], n[1], n[2]}, end = {n[3], n[4], n[5]};
    int sprite = precached_index(self, "sprites/beam.spr");
    if (!self->engine.effects->add_beam(&start, &end, sprite, LIFE_SECONDS, n[6], 0, 1, 0, 0, 0,
                                        n[7] / 255, n[8] / 255, n[9] / 255))
        director_fail("the engine refused the beam", arguments);
}

static void set_camera(director_scene *scene, char *arguments)
{
    float n[5];
    read_numbers(arguments, n, 5);
    scene->has_camera = true;
    scene->camera_origin = (mrw_vec3){n[0], n[1], n[2]};
    scene->camera_angles = (mrw_vec3){n[3], n[4], 0};
}

static void set_fog(director_scene *scene, char *arguments)
{
    arguments = read_numbers(arguments, scene->fog_color, 3);
    read_numbers(read_numbers(arguments, &scene->fog_start, 1), &scene->fog_end, 1);
}

bool scene_command(director *self, const char *verb, char *arguments)
{
    director_scene *scene = &self->scene;
    if (strcmp(verb, "clear") == 0) {
        scene->entity_count = 0;
        scene->view_model.model = NULL;
    } else if (strcmp(verb, "entity") == 0 || strcmp(verb, "player") == 0) {
        add_entity(self, arguments, *verb == 'p');
    } else if (strcmp(verb, "view_model") == 0) {
        describe(self, &scene->view_model, LOCAL_PLAYER, arguments);
    } else if (strcmp(verb, "muzzle") == 0) {
        add_entity(self, arguments, false);
        scene_entity *added = &scene->entities[scene->entity_count - 1];
        added->origin = added->current.origin = self->engine.view_model()->attachments[0];
    } else if (strcmp(verb, "raster") == 0) {
        snprintf(scene->raster, sizeof scene->raster, "%s", arguments);
    } else if (strcmp(verb, "light") == 0) {
        add_light(self, arguments);
    } else if (strcmp(verb, "beam") == 0) {
        add_beam(self, arguments);
    } else if (strcmp(verb, "camera") == 0) {
        set_camera(scene, arguments);
    } else if (strcmp(verb, "fog") == 0) {
        set_fog(scene, arguments);
    } else if (strcmp(verb, "models") == 0) {
        scene->look = strcmp(arguments, "hidden") == 0       ? MODELS_HIDDEN
                      : strcmp(arguments, "untextured") == 0 ? MODELS_UNTEXTURED
                                                             : MODELS_SHOWN;
    } else {
        return false;
    }
    return true;
}

void scene_add_entities(director *self)
{
    for (size_t i = 0; i < self->scene.entity_count; i++) {
        scene_entity *entity = &self->scene.entities[i];
        /* A follower's parent is looked up among the server's entities first. */
        if (entity->current.movement == SCENE_MOVEMENT_FOLLOW)
            self->engine.entity(entity->current.followed)->model = entity[-1].model;
        /* The engine would hide an entity that has the number of the player who is looking. */
        int index = entity->index;
        entity->index = FIRST_ENTITY_NUMBER + (int)i;
        self->engine.show_entity(0, entity);
        entity->index = index;
    }
}

static void show_view_model(director *self, const scene_view *view)
{
    const scene_entity *wanted = &self->scene.view_model;
    scene_entity *shown = self->engine.view_model();
    *shown = *wanted;
    shown->origin = (mrw_vec3){view->origin.x + wanted->origin.x, view->origin.y + wanted->origin.y,
                               view->origin.z + wanted->origin.z};
    shown->angles = (mrw_vec3){-view->angles.x, view->angles.y + wanted->angles.y, 0};
    shown->current.origin = shown->origin;
    shown->current.angles = shown->angles;
}

void scene_set_view(director *self, scene_view *view)
{
    director_scene *scene = &self->scene;
    if (scene->has_camera) {
        view->origin = scene->camera_origin;
        view->angles = scene->camera_angles;
    }
    if (scene->view_model.model)
        show_view_model(self, view);
    if (scene->fog_end > 0)
        self->engine.triangles->fog(scene->fog_color, scene->fog_start, scene->fog_end, true);
    for (size_t i = 0; i < scene->entity_count; i++)
        if (scene->entities[i].is_player)
            *self->studio.player_state(LOCAL_PLAYER - 1) = scene->entities[i].current;
}
