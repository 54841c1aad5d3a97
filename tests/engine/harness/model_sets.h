/* The models for each use in a scene: generated ones, or real ones. Each is a path and any options
 * that the model needs, as a script's "entity" takes them. */
#ifndef TESTS_ENGINE_MODEL_SETS_H
#define TESTS_ENGINE_MODEL_SETS_H

#define CROWD_SIZE 16

typedef struct model_set {
    const char *figures[3]; /* they stand on their origin */
    const char *team_colored[3];
    const char *chrome[3];
    const char *masked[3];
    const char *additive[3];
    const char *view_models[3];
    const char *player, *weapon;
    int player_height; /* of the origin of the player and the team-coloured ones */
    const char *crowd[CROWD_SIZE];
} model_set;

extern const model_set generated_models, real_models;

#endif
