// The mesh's skin, from the host's texture or from a tile of the pages.

// Where skin_pages.c puts a mipmap level, in texels from level 0.
ivec2 level_corner(int level, ivec2 size)
{
    int above = max(level - 1, 0);
    return level > 0 ? ivec2(size.x + 2, size.y - (size.y >> above) + 3 * above) : ivec2(0);
}

float last_level(vec2 size)
{
    return floor(log2(max(size.x, size.y) + 0.5));
}

// The slot is the same throughout each draw of a multi-draw, as GLSL 4.00 demands of such an index.
// GLSL 3.30 takes only constants.
#if SLOTS == 1
#define RETURN_FROM_SKIN(read) return read(u_skin[0])
#elif __VERSION__ >= 400
#define RETURN_FROM_SKIN(read) return read(u_skin[v_flags >> 24])
#else
#define CASE(read, n) case n: return read(u_skin[n]);
#define CASES(read, n) CASE(read, n) CASE(read, n + 1) CASE(read, n + 2) CASE(read, n + 3)
#define RETURN_FROM_SKIN(read) switch (int(v_flags >> 24)) { CASES(read, 1) CASES(read, 5) CASES(read, 9) CASE(read, 13) } return read(u_skin[0])
#endif

#if HOST_SKIN
uniform sampler2D u_skin[SLOTS];

vec4 sample_skin()
{
#define FILTERED(skin) texture(skin, v_place.xy)
    RETURN_FROM_SKIN(FILTERED);
}

vec4 sample_skin_at(vec2 uv, vec2 across, vec2 down)
{
#define DISPLACED(skin) textureGrad(skin, uv, across, down)
    RETURN_FROM_SKIN(DISPLACED);
}
#else
uniform sampler2DArray u_skin[SLOTS];

// The tile's border makes filtering across the wrap come out as on a repeating texture. The
// level is given, since anisotropy forced on the driver would follow the jump at the wrap.
vec4 sample_tile(vec4 rectangle, vec2 uv)
{
    vec3 place = vec3(rectangle.xy + fract(uv) * rectangle.zw, v_place.z);
#define TEXEL(page) textureLod(page, place, 0.0)
    RETURN_FROM_SKIN(TEXEL);
}

#if MIPMAPS
vec2 size_of_page()
{
#define SIZE(page) vec2(textureSize(page, 0).xy)
    RETURN_FROM_SKIN(SIZE);
}

vec4 level_rectangle(int level, ivec2 size, vec2 page_size)
{
    return vec4(v_skin_rectangle.xy + vec2(level_corner(level, size)) / page_size,
                vec2(max(size >> level, 1)) / page_size);
}

vec4 sample_skin_at(vec2 uv, vec2 across, vec2 down)
{
    vec2 page_size = size_of_page();
    vec2 size = round(v_skin_rectangle.zw * page_size);
    across *= size;
    down *= size;
    float last = has(v_flags, MESH_MIPMAPS) ? last_level(size) : 0.0;
    // A float's bits are its logarithm, linear between powers of two, as samplers take it.
    float squared_span = max(max(dot(across, across), dot(down, down)), 1.0);
    float level = min(0.5 * float(floatBitsToInt(squared_span) - floatBitsToInt(1.0)) / 8388608.0, last);
    vec4 finer = sample_tile(level_rectangle(int(level), ivec2(size), page_size), uv);
    vec4 coarser = sample_tile(level_rectangle(int(ceil(level)), ivec2(size), page_size), uv);
    return mix(finer, coarser, fract(level));
}
#else
vec4 sample_skin_at(vec2 uv, vec2 across, vec2 down)
{
    return sample_tile(v_skin_rectangle, uv);
}
#endif

vec4 sample_skin()
{
    return sample_skin_at(v_place.xy, dFdx(v_place.xy), dFdy(v_place.xy));
}
#endif
