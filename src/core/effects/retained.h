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
    bool is_ink;
    mrw_pose *pose;
    mrw_view view;
    mrw_packet_record record;
    uint32_t first_mesh, mesh_count;
    uint32_t first_texel, texel_count; /* a surface record for each mesh, if only its header */
    uint32_t next;                     /* of the same silhouette */
} mrw_retained_packet;

/* One of its meshes, in the same list. */
typedef struct mrw_retained_mesh {
    mrw_mesh_draw draw; /* whose record counts from the packet's first texel */
    uint32_t mark;      /* never 0 by the time that it is drawn */
} mrw_retained_mesh;

/* The retained packets of an effect list or of picking, which owns them. Zeroed is empty. */
typedef struct mrw_retained_list {
    mrw_retained_packet *packets;
    mrw_retained_mesh *meshes;
    mrw_texel *texels;
    uint32_t count, mesh_count, texel_count;
    uint32_t capacity, mesh_capacity, texel_capacity;
} mrw_retained_list;

/* Copies a packet of the run, and takes a reference to the pose. The caller sets the marks. */
mrw_retained_packet *mrw_retained_add(mrw_retained_list *kept, const mrw_allocator *allocator,
                                      const mrw_queued_packet *queued, mrw_error *error);

/* Adds the retained packet to the run of a queue that draws marks, and whose view is set. */
bool mrw_retained_replay(const mrw_retained_list *kept, const mrw_retained_packet *retained,
                         mrw_queue *queue, mrw_error *error);

/* Drops every retained packet from the nth on. */
void mrw_retained_truncate(mrw_retained_list *kept, uint32_t count);

/* Drops them all. Frees the storage too, and says so, if it passes `budget` bytes or that is 0. */
bool mrw_retained_clear(mrw_retained_list *kept, const mrw_allocator *allocator, size_t budget);

#endif
