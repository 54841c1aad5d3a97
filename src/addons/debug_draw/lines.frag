// A line with round ends and smooth edges.

in vec4 v_capsule; // in pixels: along it, across it, its length, its radius
in vec4 v_color;

layout(location = 0) out vec4 o_color;

void main()
{
    vec2 from_axis = vec2(v_capsule.x - clamp(v_capsule.x, 0.0, v_capsule.z), v_capsule.y);
    float coverage = clamp(v_capsule.w + 0.5 - length(from_axis), 0.0, 1.0);
    o_color = vec4(v_color.rgb, 1.0) * v_color.a * coverage;
}
