// A panel over the left of the picture. A depth of 0 is inside the volume under any glClipControl.

const vec2 CORNERS[6] = vec2[](vec2(-0.85, -0.8), vec2(0.0, -0.8), vec2(0.0, 0.8),
                               vec2(-0.85, -0.8), vec2(0.0, 0.8), vec2(-0.85, 0.8));

void main()
{
    gl_Position = vec4(CORNERS[gl_VertexID], 0.0, 1.0);
}
