// A mesh's surface record, laid out as in capture.c, and what both stages make of it. Each
// parameter of the program's manifest is a macro of its own name over these accessors.

uint surface_start = 0u; // each main sets it first

#if MERGED
uvec4 surface_texel(int i) { return texelFetch(u_stream, int(surface_start) + i); }
#else
uniform uvec4 u_surface[SURFACE_TEXELS];

uvec4 surface_texel(int i) { return u_surface[i]; }
#endif

#define SURFACE_LEVEL int(surface_texel(0).z)
#define IS_INK (surface_texel(0).w != 0u)

struct Image {
    vec2 corner; // in texels of its page
    float layer;
    bool transposed;
    ivec2 size; // as it is stored; zeros if the material has none
};

Image load_image(int index)
{
    uvec4 pair = surface_texel(SURFACE_IMAGES + index / 2);
    uvec2 words = index % 2 == 0 ? pair.xy : pair.zw;
    return Image(vec2(words.xx >> uvec2(0, 13) & 0x1FFFu), float(words.x >> 26), words.y >> 31 != 0u,
                 ivec2(words.yy >> uvec2(0, 16) & 0x1FFFu));
}

vec4 load_vector(int index)
{
    return uintBitsToFloat(surface_texel(SURFACE_VALUES + index / 4));
}

float load_scalar(int index)
{
    return load_vector(index)[index % 4];
}

uint hash(uint x)
{
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

// Negative cells wrap.
uint cell(float position)
{
    return uint(int(floor(position)));
}

uint tick(float seed, float speed)
{
    return uint(seed) + uint(TIME * speed);
}

#if HAS_CONTRACT
// From -1 to 1, for the band at this share of the viewport's height.
float glitch_shift(float height)
{
    uint band = hash(cell(height * uGlitchBands) ^ 0x9E3779B9u * tick(uGlitchSeed, uGlitchSpeed));
    bool moves = float(band & 0xFFFFu) / 65536.0 < uGlitchAmount;
    return moves ? uGlitchAmount * (float(hash(band) & 0xFFFFu) / 32767.5 - 1.0) : 0.0;
}
#endif
