/* The models that play each part in a scene: generated ones, or real ones. A part is a model's
 * path and any options that it needs, as a script's "entity" takes them. */
#ifndef TESTS_ENGINE_CAST_H
#define TESTS_ENGINE_CAST_H

#define CAST_SIZE 16

typedef struct cast {
    const char *figures[3]; /* they stand on their origin */
    const char *team_colored[3];
    const char *chrome[3];
    const char *masked[3];
    const char *additive[3];
    const char *view_models[3];
    const char *player, *weapon;
    int player_height; /* of the origin of the player and the team-coloured ones */
    const char *crowd[CAST_SIZE];
} cast;

extern const cast generated_cast, real_cast;

#endif
