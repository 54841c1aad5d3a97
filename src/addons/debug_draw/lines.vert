// Corners are laid out as in debug_draw.c.

layout(location = 0) in uvec4 a_position;
layout(location = 1) in uvec4 a_capsule;
layout(location = 2) in uvec4 a_color;

out vec4 v_capsule, v_color;

void main()
{
    gl_Position = uintBitsToFloat(a_position);
    v_capsule = uintBitsToFloat(a_capsule);
    v_color = uintBitsToFloat(a_color);
}
