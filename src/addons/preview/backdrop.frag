// The texture in the lamp's light, with no gamma table.

layout(location = 0) out vec4 o_color;

void main()
{
    vec4 texel = sample_skin();
    if (texel.a <= 0.5)
        discard;
    float facing = -dot(v_normal, LIGHT_DIRECTION) / max(length(v_normal), 1e-6);
    vec3 lit = texel.rgb * LIGHT_COLOR * (AMBIENT + DIRECTIONAL * max(facing, 0.0));
    o_color = vec4(min(lit, 1.0), 1.0); // like a skin, also on a floating-point target
}
