/* The GLSL files of this folder, which the build turns into terminated arrays. */
#ifndef MRW_SHADERS_EMBEDDED_H
#define MRW_SHADERS_EMBEDDED_H

extern const char mrw_common_glsl[];
extern const char mrw_surface_glsl[];
extern const char mrw_prelude_vert[];
extern const char mrw_weights_vert[];
extern const char mrw_stock_vert[];
extern const char mrw_skin_frag[];
extern const char mrw_image_frag[];
extern const char mrw_surface_frag[];
extern const char mrw_finish_frag[];
extern const char mrw_light_frag[];
extern const char mrw_cel_vert[];
extern const char mrw_cel_frag[];
extern const char mrw_normal_map_frag[];
extern const char mrw_stock_frag[];

#endif
