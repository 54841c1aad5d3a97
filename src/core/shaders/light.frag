// The engines' light, for each pixel. Skins take every spare sampler of this stage, so the gamma
// tables are out of reach, and curves through the entries that stock.vert passes on stand in.

#define AMBIENT_LEVEL v_light_curve.x
#define SCREEN_GAMMA v_light_curve.y
#define ENTITY_LIGHT_COUNT int(v_light_curve.z)

#if MERGED
vec4 packet_texel(int i) { return uintBitsToFloat(texelFetch(u_stream, int(surface_texel(0).x) + i)); }
#else
uniform uvec4 u_packet[PACKET_TEXELS];

vec4 packet_texel(int i) { return uintBitsToFloat(u_packet[i]); }
#endif

// An entity light as it reaches a pixel.
struct Incident {
    vec3 to_light;
    vec3 linear_color; // on a surface that faces it; 1 is white
};

Incident entity_light(int index)
{
    vec4 place = packet_texel(3 + index * 2);
    vec3 color = packet_texel(4 + index * 2).rgb;
    vec3 offset = place.xyz - EYE + v_to_eye.xyz;
    float falloff = place.w / max(dot(offset, offset), 1e-6);
    return Incident(unit(offset), (ADDS_FALLOFF_TO_LIGHT_COLOR ? color + falloff : color * falloff) / 1023.0);
}

// How much of the shade light reaches a normal.
float lit_share(Fragment fragment, vec3 normal)
{
    return 1.0 - wrapped_shadow(dot(normal, fragment.light_direction));
}

vec3 scene_light(Fragment fragment, float share)
{
    return fragment.light_color * mix(AMBIENT_LEVEL, fragment.full_level, share);
}

vec3 add_linear(vec3 color, vec3 linear_color)
{
    vec3 sum = pow(max(color, 1e-6), vec3(SCREEN_GAMMA)) + linear_color;
    return pow(min(sum, 1.0), vec3(1.0 / SCREEN_GAMMA));
}
