/* Generated models for the demo, the benchmark and tests. Each call gives the same bytes every
 * time; free them with sample_files_free. A variant or kind past the last one wraps round.
 * Everything stands on Z = 0 and faces +X. */
#ifndef SAMPLES_SAMPLES_H
#define SAMPLES_SAMPLES_H

#include "mdl_writer.h"

#define SAMPLE_PLAYER_COUNT 8
#define SAMPLE_WEAPON_COUNT 4
#define SAMPLE_TENTACLE_COUNT 3
#define SAMPLE_PROP_COUNT 16
#define SAMPLE_SCENERY_COUNT 4

/* A player's sequences. The last two have two blends, from aiming up to aiming down. */
typedef enum sample_player_sequence {
    SAMPLE_IDLE,
    SAMPLE_WALK,
    SAMPLE_RUN,
    SAMPLE_AIM,
    SAMPLE_CROUCH_AIM,
    SAMPLE_SEQUENCE_COUNT
} sample_player_sequence;

/* An armoured soldier of about 1,000 triangles, with team colours and a chrome visor. Controller 0
 * turns its head, which looks straight on at 127. Attachment 0 is between its eyes. */
sample_files sample_player(uint32_t variant);

/* The same soldier in about 50,000 triangles. */
sample_files sample_heavy_player(uint32_t variant);

/* A weapon that follows a player's right hand. Attachment 0 is its muzzle. */
sample_files sample_weapon(uint32_t kind);

/* The last of them in two hands, as the player sees it. Sequence 1, "shoot", has a muzzle flash and
 * a sound. There is one kind. */
sample_files sample_view_model(uint32_t kind);

/* A finely bevelled pistol, unwrapped for materials. There is one kind. */
sample_files sample_pistol(uint32_t kind);

/* A tentacle of about 1,500 triangles with bone weights, up to four for each vertex. It has chrome
 * cuffs, and the sequences "sway" and "curl". */
sample_files sample_tentacle(uint32_t variant);

/* A prop of one bone and under 200 triangles, with no additive mesh. */
sample_files sample_prop(uint32_t kind);

/* The demo's set: a floor, a wall, a lamp with an additive mesh, and a shadow to blend. */
sample_files sample_scenery(uint32_t kind);

/* A fullbright bulb in an open, two-sided shade. There is one kind. */
sample_files sample_beacon(uint32_t kind);

#endif
