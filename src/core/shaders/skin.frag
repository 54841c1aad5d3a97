// The mesh's skin, from the host's texture or from a tile of the pages.

// Where skin_tile.c puts a mipmap level, in texels from level 0.
ivec2 level_corner(int level, ivec2 size)
{
    int above = max(level - 1, 0);
    return level > 0 ? ivec2(size.x + 2, size.y - (size.y >> above) + 3 * above) : ivec2(0);
}

float last_level(vec2 size)
{
    return floor(log2(max(size.x, size.y) + 0.5));
}

#if HOST_SKIN
uniform sampler2D u_skin;

vec4 sample_skin()
{
    return texture(u_skin, v_place.xy);
}

vec4 sample_skin_at(vec2 uv)
{
    return textureGrad(u_skin, uv, dFdx(v_place.xy), dFdy(v_place.xy));
}
#else
uniform sampler2DArray u_skin;

// The tile's border makes filtering across the wrap come out as on a repeating texture.
vec4 sample_tile(vec4 rectangle, vec2 uv)
{
    return texture(u_skin, vec3(rectangle.xy + fract(uv) * rectangle.zw, v_place.z));
}

#if MIPMAPS
vec4 level_rectangle(int level, ivec2 size, vec2 page_size)
{
    return vec4(v_skin_rectangle.xy + vec2(level_corner(level, size)) / page_size,
                vec2(max(size >> level, 1)) / page_size);
}

vec4 sample_skin_at(vec2 uv)
{
    vec2 page_size = vec2(textureSize(u_skin, 0).xy);
    vec2 size = round(v_skin_rectangle.zw * page_size);
    vec2 across = dFdx(v_place.xy) * size;
    vec2 down = dFdy(v_place.xy) * size;
    float last = has(v_flags, MESH_MIPMAPS) ? last_level(size) : 0.0;
    // A float's bits are its logarithm, linear between powers of two, as samplers take it.
    float squared_span = max(max(dot(across, across), dot(down, down)), 1.0);
    float level = min(0.5 * float(floatBitsToInt(squared_span) - floatBitsToInt(1.0)) / 8388608.0, last);
    vec4 finer = sample_tile(level_rectangle(int(level), ivec2(size), page_size), uv);
    vec4 coarser = sample_tile(level_rectangle(int(ceil(level)), ivec2(size), page_size), uv);
    return mix(finer, coarser, fract(level));
}
#else
vec4 sample_skin_at(vec2 uv)
{
    return sample_tile(v_skin_rectangle, uv);
}
#endif

vec4 sample_skin()
{
    return sample_skin_at(v_place.xy);
}
#endif
