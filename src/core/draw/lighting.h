/* Turns a draw's light, opacity, shell and shadow into packet records. The bones are left to the
 * caller. */
#ifndef MRW_DRAW_LIGHTING_H
#define MRW_DRAW_LIGHTING_H

#include "core/draw/packet.h"
#include "core/shading/look.h"

void mrw_light_surface(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look);
void mrw_light_shell(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look);
/* `surface` is the draw's own record. */
void mrw_light_shadow(mrw_packet_record *record, const mrw_packet_record *surface, float ground,
                      const mrw_look *look);

#endif
