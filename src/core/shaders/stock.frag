// Skin times vertex colour, or else the material; then the mask and fog. Silhouettes and picking
// come through here too, so that they cover the same pixels, and write a mark instead.

layout(location = 0) out vec4 o_color;

float clearness()
{
    float amount = abs(v_place.w) * FOG_SCALE + FOG_OFFSET;
    float exponent = FOG_MODE == FOG_EXP2 ? amount * amount : amount;
    return clamp(FOG_MODE == FOG_LINEAR ? 1.0 - amount : exp(-exponent), 0.0, 1.0);
}

void main()
{
#if SHADOW
    vec4 color = v_color;
#elif LEVEL >= LEVEL_STUDIO
    vec4 color = shade_surface();
#else
    vec4 color = sample_skin() * v_color;
#endif

#if LEVEL >= LEVEL_CUTOUT
    // The engines keep what is above a half. At the rim of a hole, GL rounds both to bytes first.
    if (has(v_flags, MESH_MASKED) && color.a <= max(0.5, v_color.a * 128.5 / 255.0))
        discard;
    // What is not blended covers its pixel, also in a picture with a transparent background.
    color.a = has(v_flags, MESH_BLENDED) ? color.a : 1.0;
#endif
#if LEVEL >= LEVEL_FOG
    color.rgb = mix(FOG_COLOR, color.rgb, has(v_flags, MESH_UNFOGGED) ? 1.0 : clearness());
#endif
#if MARKS
    color = vec4(uvec4(surface_texel(0).y) >> uvec4(0, 8, 16, 24) & 0xFFu) / 255.0;
#endif
    o_color = color;
}
