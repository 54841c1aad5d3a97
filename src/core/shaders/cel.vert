// The ink line of cel: the back faces of a hull round the model. See ink_hull.h.

// In units of the world. Far away, a width in pixels would reach through a wall.
const float THICKEST_INK = 1.0;

vec3 ink_offset(vec3 world, vec3 outward)
{
    mat4 rows = transpose(CLIP_FROM_WORLD);
    float pixel = 2.0 * abs(dot(rows[3], vec4(world, 1.0))) / (length(rows[1].xyz) * max(VIEWPORT.w, 1.0));
    // It also steps back along the line of sight, so that it stays behind a part with no thickness.
    vec3 away = unit(rows[3].xyz == vec3(0.0) ? DEPTH_FROM_WORLD.xyz : world - EYE);
    return min(uInkWidth * pixel, THICKEST_INK) * (outward + away);
}
