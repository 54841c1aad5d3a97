/* What `marrow render` draws, whether it came from a scene file or was set up round one model. */
#ifndef MARROW_CLI_SCENE_H
#define MARROW_CLI_SCENE_H

#include "cli_host.h"

/* One model in a scene, which owns it and its bones. */
typedef struct entity {
    const char *model_path;
    const char *sequence_name; /* NULL if pose.playback has the number */
    bool has_chosen_sequence;  /* so that no other may stand in for it */
    const struct entity *parent;
    mrw_pose_desc pose;
    mrw_draw_desc draw;
    mrw_transform *bones;
    uint32_t bone_count;
    const mrw_json *materials; /* a scene file's, by texture name; may be NULL */
} entity;

/* An item of an entity's "presets". */
typedef struct preset_use {
    entity *wearer;
    const mrw_json *name;
} preset_use;

/* Owns its entities, lights and presets, until free_scene. */
typedef struct scene {
    const char *path;   /* of the scene file, or NULL */
    mrw_json *document; /* owns the strings of a scene file */
    uint32_t size[2];
    mrw_rgb background;
    bool transparent;
    mrw_camera_desc camera;
    mrw_gamma gamma;
    uint32_t honored_flags;
    uint32_t show;      /* MRW_SHOW_* */
    mrw_pass_desc pass; /* but for its camera */
    mrw_entity_light *lights;
    uint32_t light_count;
    entity *entities;
    uint32_t entity_count;
    preset_use *presets;
    uint32_t preset_count;
    struct draw_rank *order; /* NULL draws them as they are listed */
} scene;

/* All of these report their failures. */
mrw_json *read_json_file(const char *path);
bool read_scene_file(scene *shown, const char *path);
bool load_scene_models(scene *shown, const cli_host *host);
bool pose_scene(scene *shown, const mrw_renderer *renderer);
bool draw_scene(const scene *shown, const cli_host *host);

/* As the engines do: the opaque entities, then the rest from far to near. */
void sort_scene(scene *shown);
const entity *entity_in_order(const scene *shown, uint32_t place);

/* With its camera. */
mrw_pass_desc scene_pass(const scene *shown);

/* Begins the output, and leaves it to be finished. */
void print_bones(const scene *shown, output *bones);

/* Makes inputs of the models' documents and their images, even of those that no draw reads. */
void read_scene_materials(const scene *shown, mrw_renderer *renderer);

void free_scene(scene *shown);

#endif
