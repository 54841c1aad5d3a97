/* Packets that are kept after their run, to be drawn again as marks. A piece owns its values and
 * shares its pose, and stays good until a model, an image or a program changes. */
#ifndef MRW_EFFECTS_PIECES_H
#define MRW_EFFECTS_PIECES_H

#include "core/draw/capture.h"

#define MRW_NO_PIECE UINT32_MAX

typedef struct mrw_piece {
    const mrw_model *model;
    mrw_pose *pose;
    mrw_view view;
    mrw_packet_record record;
    uint32_t first_mesh, mesh_count;
    uint32_t first_texel, texel_count; /* a surface record for each mesh, if only its header */
    uint32_t next;                     /* of the same silhouette */
    bool clears_depth;                 /* what came before it no longer hides it */
} mrw_piece;

/* Zeroed is empty. */
typedef struct mrw_pieces {
    mrw_piece *pieces;
    mrw_mesh_draw *meshes; /* whose records count from their piece's first texel */
    mrw_texel *texels;
    uint32_t count, mesh_count, texel_count;
    uint32_t capacity, mesh_capacity, texel_capacity;
} mrw_pieces;

/* Copies a packet of the run, with marks of 0, and takes a reference to the pose. */
mrw_piece *mrw_pieces_keep(mrw_pieces *kept, const mrw_allocator *allocator, const mrw_run *run,
                           const mrw_packet *packet, mrw_pose *pose, mrw_error *error);

void mrw_pieces_set_mark(mrw_pieces *kept, const mrw_piece *piece, uint32_t mesh, uint32_t mark);

/* Adds the piece to the run of a queue that draws marks, and whose view is set. */
bool mrw_pieces_replay(const mrw_pieces *kept, const mrw_piece *piece, mrw_queue *queue,
                       mrw_error *error);

/* Drops every piece from the nth on. */
void mrw_pieces_truncate(mrw_pieces *kept, uint32_t count);

size_t mrw_pieces_bytes(const mrw_pieces *kept);
void mrw_pieces_release(mrw_pieces *kept, const mrw_allocator *allocator);

#endif
