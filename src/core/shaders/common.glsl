// What both stages share: the view, laid out as in view.h, and the values between the stages.

uniform vec4 u_view[VIEW_TEXELS];

#define CLIP_FROM_WORLD mat4(u_view[0], u_view[1], u_view[2], u_view[3])
#define DEPTH_FROM_WORLD u_view[4]
#define EYE u_view[5].xyz
#define SHELL_EYE u_view[6].xyz
#define VIEW_RIGHT u_view[7].xyz
#define FOG_COLOR u_view[8].rgb
#define FOG_MODE int(u_view[8].w)
#define FOG_SCALE u_view[9].x
#define FOG_OFFSET u_view[9].y
#define TIME u_view[9].z
#define BRIGHTEST u_view[9].w
#define VIEWPORT u_view[10]
#define CLIP_PLANE u_view[11]

#define MERGED (ADDRESSING == BASE_VERTEX || ADDRESSING == BASE_INSTANCE)
#if MERGED
uniform usamplerBuffer u_stream;
#endif

// Whether this shader draws the meshes of that built-in program.
#define DRAWS_LEVEL(level) (LEVEL >= level && LEVEL < LEVEL_FIRST_HOST)

// Some drivers pay for each vector here, so they are packed, and left out when unused.
VARYING vec4 v_place; // texture coordinates, page layer, eye depth
VARYING vec4 v_color;
flat VARYING vec4 v_skin_rectangle;
#define PASSES_FLAGS (LEVEL >= LEVEL_FOG || MIPMAPS != 0 || SLOTS > 1)
#if PASSES_FLAGS
flat VARYING uint v_flags; // and the skin's slot, in the top byte
#endif
#if LEVEL >= LEVEL_STUDIO
flat VARYING uint v_surface;
#endif
#if LEVEL >= LEVEL_FINISH
VARYING vec4 v_normal;           // and the chrome texel's s
VARYING vec4 v_to_eye;           // and its t
flat VARYING vec4 v_light;       // its direction, and the level of ambient plus shade
flat VARYING vec4 v_light_color; // and the level of shade alone
#endif
#if DRAWS_LEVEL(LEVEL_CEL)
flat VARYING vec3 v_light_curve; // see light.frag
#endif

bool has(uint flags, uint flag)
{
    return (flags & flag) != 0u;
}

// Zero stays zero: files have zero normals, and a view model's bone can sit at the eye.
vec3 unit(vec3 vector)
{
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// The share of the shade light that a surface loses, by its normal's cosine with the light's way.
float wrapped_shadow(float incidence)
{
    const float WRAP = 1.4953241; // how far past the terminator light reaches
    return max((min(incidence, 1.0) + WRAP - 1.0) / WRAP, 0.0);
}
