/* Packets that are kept after their run, to be drawn again into a mask. There each pixel holds a
 * mark: a number that says which surface covers it. */
#ifndef MRW_EFFECTS_RETAINED_H
#define MRW_EFFECTS_RETAINED_H

#include "core/draw/capture.h"

#define MRW_NO_PACKET UINT32_MAX

/* A packet of the surface layer that is still in its run. */
typedef struct mrw_queued_packet {
    const mrw_run *run;
    const mrw_packet *packet;
    const mrw_checked_draw *draw; /* NULL if it is of an earlier draw, which had no effect */
    mrw_pose *pose;
    uint32_t draw_number; /* in the view */
} mrw_queued_packet;

/* A copy of a packet, in an mrw_retained_list. It shares its pose, and stays good until a model,
 * an image or a program changes. */
typedef struct mrw_retained_packet {
    const mrw_model *model;
    uint32_t entity;
    mrw_pose *pose;
    mrw_view view;
    mrw_packet_record record;
    uint32_t first_mesh, mesh_count;
    uint32_t first_texel, texel_count; /* a surface record for each mesh, if only its header */
    uint32_t next;                     /* of the same silhouette */
} mrw_retained_packet;

/* The retained packets of an effect list or of picking, which owns them. Zeroed is empty. */
typedef struct mrw_retained_list {
    mrw_retained_packet *packets;
    mrw_mesh_draw *meshes; /* whose records count from their retained packet's first texel */
    mrw_texel *texels;
    uint32_t count, mesh_count, texel_count;
    uint32_t capacity, mesh_capacity, texel_capacity;
} mrw_retained_list;

/* Copies a packet of the run, with marks of 0, and takes a reference to the pose. */
mrw_retained_packet *mrw_retained_add(mrw_retained_list *kept, const mrw_allocator *allocator,
                                      const mrw_queued_packet *queued, mrw_error *error);

void mrw_retained_set_mark(mrw_retained_list *kept, const mrw_retained_packet *retained,
                           uint32_t mesh, uint32_t mark);

/* Adds the retained packet to the run of a queue that draws marks, and whose view is set. */
bool mrw_retained_replay(const mrw_retained_list *kept, const mrw_retained_packet *retained,
                         mrw_queue *queue, mrw_error *error);

/* Drops every retained packet from the nth on. */
void mrw_retained_truncate(mrw_retained_list *kept, uint32_t count);

size_t mrw_retained_bytes(const mrw_retained_list *kept);
void mrw_retained_release(mrw_retained_list *kept, const mrw_allocator *allocator);

#endif
