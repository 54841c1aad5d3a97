// What both stages of the backdrop share. The uniforms are laid out as in backdrop.c.

uniform vec4 u_scene[8];

#define SURFACE_LAYER u_scene[1].x
#define CLIP_FROM_WORLD mat4(u_scene[2], u_scene[3], u_scene[4], u_scene[5])
#define LIGHT_COLOR u_scene[6].rgb
#define AMBIENT u_scene[6].w
#define LIGHT_DIRECTION u_scene[7].xyz
#define DIRECTIONAL u_scene[7].w

VARYING vec3 v_place; // texture coordinates, page layer
VARYING vec3 v_normal;

// For skin.frag: every texture here is a tile of the pages, with mipmaps.
#define HOST_SKIN 0
#define SLOTS 1
#define MIPMAPS 1
#define v_skin_rectangle u_scene[0]
#define has(flags, flag) true
