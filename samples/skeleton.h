/* The soldier's bones and how they move. At rest no bone is rotated, and the arms hang down. */
#ifndef SAMPLES_SKELETON_H
#define SAMPLES_SKELETON_H

#include "samples.h"

/* From CLAVICLE on these are the left bones. Their right twins follow in the same order. */
enum {
    ROOT,
    PELVIS,
    SPINE,
    BELLY,
    CHEST,
    NECK,
    HEAD,
    CLAVICLE,
    UPPER_ARM,
    FOREARM,
    HAND,
    THUMB,
    THUMB_TIP,
    FINGERS,
    FINGER_TIPS,
    THIGH,
    CALF,
    FOOT,
    TOES,
    FIRST_RIGHT_BONE,
    RIGHT = FIRST_RIGHT_BONE - CLAVICLE, /* add it to a left bone */
    SKELETON_BONES = FIRST_RIGHT_BONE + RIGHT
};

#define SKELETON_FRAMES 25

/* The storage that a player's sample_model points into. The caller owns it. */
typedef struct sample_skeleton {
    char names[SKELETON_BONES][32];
    sample_bone bones[SKELETON_BONES];
    sample_sequence sequences[SAMPLE_SEQUENCE_COUNT];
    sample_key keys[SAMPLE_SEQUENCE_COUNT][2 * SKELETON_FRAMES][SKELETON_BONES];
} sample_skeleton;

/* The caller frees it. In every sequence the right hand's space has its origin in a weapon's grip,
 * and +X along the barrel. */
sample_skeleton *sample_skeleton_create(void);

#endif
