/* Shows one model by itself, and its weapon if it has one: a neutral pose, a light, and a camera
 * that frames it. */
#ifndef MARROW_CLI_PORTRAIT_H
#define MARROW_CLI_PORTRAIT_H

#include "scene.h"

#define PORTRAIT_BACKGROUND 72, 78, 90
#define MAX_SHOTS 1000u

/* How the model is to be shown. The strings are borrowed. */
typedef struct portrait {
    const char *model_path, *weapon_path;
    const char *sequence; /* a name, a number or NULL */
    float frame;
    uint32_t body, skin;
    mrw_team_colors colors;
    bool has_view;
    mrw_vec3 view; /* the camera's angles */
    bool first_person, mirrored;
    float fov;           /* in the first person: the game's, across a picture of 4:3 */
    uint32_t shot_count; /* through the sequence if one is named, otherwise round the model */
} portrait;

/* Reads --view, which may be NULL. Reports a failure. */
bool parse_view(const char *text, portrait *wanted);

/* Sets the scene's entities, and its default size and background. */
void set_up_portrait(scene *shown, const portrait *wanted);

/* The rest report their failures, and need the models to be loaded. */
bool prepare_portrait(scene *shown, const portrait *wanted, const mrw_renderer *renderer);
bool pose_shot(scene *shown, const portrait *wanted, uint32_t shot, const mrw_renderer *renderer);

/* For an animation: settles the count of shots, where 0 asks for a smooth one, and returns the
 * seconds between two. */
double time_shots(const scene *shown, portrait *wanted, const mrw_renderer *renderer);

/* Places one camera for all the shots. A flat model, such as a gun, is seen from its broad side.
 * It draws, to find a side that shows. */
bool frame_portrait(scene *shown, const portrait *wanted, mrw_renderer *renderer,
                    mrw_offscreen *offscreen);

#endif
