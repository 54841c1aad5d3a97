// Corners are laid out as in backdrop.h.

layout(location = 0) in uvec4 a_position_and_s;
layout(location = 1) in uvec4 a_normal_and_t;

void main()
{
    vec4 position = uintBitsToFloat(a_position_and_s);
    vec4 normal = uintBitsToFloat(a_normal_and_t);
    gl_Position = CLIP_FROM_WORLD * vec4(position.xyz, 1.0);
    v_place = vec3(position.w, normal.w, SURFACE_LAYER);
    v_normal = normal.xyz;
}
