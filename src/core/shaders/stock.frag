// Skin times vertex colour, then the mask and fog.

layout(location = 0) out vec4 o_color;

#if HOST_SKIN
uniform sampler2D u_skin;

vec4 sample_skin()
{
    return texture(u_skin, v_place.xy);
}
#else
uniform sampler2DArray u_skin;

// The tile's border makes filtering across the wrap come out as on a repeating texture.
vec4 sample_tile(vec4 rectangle)
{
    return texture(u_skin, vec3(rectangle.xy + fract(v_place.xy) * rectangle.zw, v_place.z));
}

#if MIPMAPS
// Where skin_tile.c puts a level.
vec4 level_rectangle(int level, ivec2 size, vec2 page_size)
{
    int above = max(level - 1, 0);
    ivec2 corner = level > 0 ? ivec2(size.x + 2, size.y - (size.y >> above) + 3 * above) : ivec2(0);
    return vec4(v_skin_rectangle.xy + vec2(corner) / page_size, vec2(max(size >> level, 1)) / page_size);
}

vec4 sample_skin()
{
    vec2 page_size = vec2(textureSize(u_skin, 0).xy);
    vec2 size = round(v_skin_rectangle.zw * page_size);
    vec2 across = dFdx(v_place.xy) * size;
    vec2 down = dFdy(v_place.xy) * size;
    float last = has(v_flags, MESH_MIPMAPS) ? floor(log2(max(size.x, size.y) + 0.5)) : 0.0;
    float level = min(0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0)), last);
    vec4 finer = sample_tile(level_rectangle(int(level), ivec2(size), page_size));
    vec4 coarser = sample_tile(level_rectangle(int(ceil(level)), ivec2(size), page_size));
    return mix(finer, coarser, fract(level));
}
#else
vec4 sample_skin()
{
    return sample_tile(v_skin_rectangle);
}
#endif
#endif

float clearness()
{
    float amount = abs(v_place.w) * FOG_SCALE + FOG_OFFSET;
    float exponent = FOG_MODE == FOG_EXP2 ? amount * amount : amount;
    return clamp(FOG_MODE == FOG_LINEAR ? 1.0 - amount : exp(-exponent), 0.0, 1.0);
}

void main()
{
    vec4 color = sample_skin() * v_color;

#if LEVEL >= LEVEL_CUTOUT
    if (has(v_flags, MESH_MASKED) && color.a <= 0.5)
        discard;
    // What is not blended covers its pixel, also in a picture with a transparent background.
    color.a = has(v_flags, MESH_BLENDED) ? color.a : 1.0;
#endif
#if LEVEL >= LEVEL_FOG
    color.rgb = mix(FOG_COLOR, color.rgb, has(v_flags, MESH_UNFOGGED) ? 1.0 : clearness());
#endif
    o_color = color;
}
