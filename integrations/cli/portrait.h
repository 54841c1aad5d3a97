/* Shows one model by itself, and its weapon if it has one: the scene, the pose of each shot,
 * and the camera. */
#ifndef MARROW_CLI_PORTRAIT_H
#define MARROW_CLI_PORTRAIT_H

#include "scene.h"

#define PORTRAIT_BACKGROUND ((mrw_rgb){72, 78, 90})
#define MAX_SHOTS 1000u

/* How the model is to be shown. The strings are borrowed. */
typedef struct portrait {
    const char *model_path, *weapon_path;
    const char *sequence; /* a name, a number or NULL */
    double frame;
    uint32_t body, skin;
    mrw_team_colors colors;
    bool has_view;
    mrw_vec3 view; /* the camera's angles */
    bool first_person, mirrored;
    double fov;          /* in the first person: the game's, across a picture of 4:3 */
    uint32_t shot_count; /* through `played`, or else round the model */

    /* prepare_portrait sets these. */
    const mrw_sequence_info *played; /* NULL if the shots share one pose */
    double played_frames;            /* from `frame` to the end, or once round a loop */
} portrait;

/* Reads --view. Bad usage ends the program. */
void read_view_option(portrait *wanted);

/* Sets the scene's entities, and its default size and background. */
void set_up_portrait(scene *shown, const portrait *wanted);

/* The rest report their failures, and need the models to be loaded. */
bool prepare_portrait(scene *shown, portrait *wanted, const mrw_renderer *renderer);
bool pose_shot(scene *shown, const portrait *wanted, uint32_t shot, const mrw_renderer *renderer);

/* Places one camera for all the shots. A flat model, such as a gun, is seen from its broad side.
 * It draws, to find a side that shows. */
bool frame_portrait(scene *shown, const portrait *wanted, const cli_host *host);

/* For an animation: settles the count of shots, where 0 asks for a smooth one, and returns the
 * seconds between two. */
double time_shots(portrait *wanted);

#endif
