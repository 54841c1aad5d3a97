// The engines' skinning and per-vertex lighting.

// Programs of different levels must agree on depth, or coplanar surfaces would flicker.
invariant gl_Position;

float light_level(Packet packet, uint flags, vec3 normal)
{
    float shadow = wrapped_shadow(dot(normal, packet.light_direction));
    float level = has(flags, MESH_FLAT) ? packet.ambient + 0.8 * packet.shade
                                        : packet.ambient + packet.shade - packet.shade * shadow;
    return gamma_entry(4.0 * min(level, 255.0)).x;
}

vec3 origin_of(mat3x4 bone)
{
    return vec3(bone[0].w, bone[1].w, bone[2].w);
}

vec2 chrome_texel(vec3 normal, mat3x4 bone, vec3 eye)
{
    vec3 forward = origin_of(bone) - eye;
    vec3 up = unit(cross(forward, VIEW_RIGHT));
    vec3 right = cross(up, unit(forward));
    return 32.0 * (vec2(dot(normal, right), dot(normal, up)) + 1.0);
}

// In the space of the vertex's bone, as the engines do it.
vec3 add_entity_lights(vec3 color, Mesh mesh, Packet packet, Vertex vertex)
{
    mat3x4 bone = load_bone(packet.light_bones, vertex.bone);
    vec3 normal = unit(vertex.normal);
    if (packet.mirrored && MIRROR_NEGATES_LIGHT_INCIDENCE)
        normal = -normal;
    else if (packet.mirrored && !has(mesh.flags, MESH_CHROME))
        normal.y = -normal.y;

    vec3 added = vec3(0.0);
    for (int i = 0; i < packet.entity_light_count; i++) {
        EntityLight light = load_entity_light(mesh, i);
        vec3 from_bone = light.origin - origin_of(bone);
        vec3 offset = vertex.position - (bone * from_bone).xyz;
        float incidence = -dot(offset, normal);
        if (incidence > 0.0) {
            float squared = dot(offset, offset);
            float falloff = incidence * light.radius_squared / (squared * sqrt(squared));
            added += ADDS_FALLOFF_TO_LIGHT_COLOR ? light.linear_color + falloff
                                                 : light.linear_color * falloff;
        }
    }
    if (added == vec3(0.0))
        return color;
    // The colour is often a table entry over 1023, and must find that entry again.
    vec3 index = color * 1023.0 + 1e-3;
    for (int channel = 0; channel < 3; channel++)
        color[channel] = gamma_entry(added[channel] + gamma_entry(index[channel]).y).z;
    return color;
}

#if SHELL
vec3 load_neighbor(Vertex vertex, Packet packet, int texel)
{
    uvec4 words = texelFetch(u_vertices, texel);
#if WEIGHTS
    if (vertex.has_weights)
        return blend_position(packet.bones, texel + int(words.w));
#endif
    return vec4(uintBitsToFloat(words.xyz), 1.0) * load_bone(packet.bones, words.w);
}

// Smooth normals are those of the posed triangles, and move a vertex by units of the world.
vec3 shell_offset(Vertex vertex, Packet packet, mat3x4 bone, vec3 world)
{
    vec3 outward = vec4(unit(vertex.outward), 0.0) * bone;
    int first = vertex.extra;
#if WEIGHTS
    if (vertex.has_weights) {
        outward = SHELL_HAS_SMOOTH_NORMALS ? outward : length(outward) * unit(blend_normal(packet.bones, first));
        first = end_of_weights(first);
    }
#endif
    if (!SHELL_HAS_SMOOTH_NORMALS)
        return outward * packet.shell_thickness;
    // A buffer texture of GL 3.3 may not reach them.
    int end = first + 2 * vertex.edge_count;
    end = end <= textureSize(u_vertices) ? end : first;
    vec3 sum = vec3(0.0);
    for (int i = first; i < end; i += 2)
        sum += cross(load_neighbor(vertex, packet, i + 1) - world, load_neighbor(vertex, packet, i) - world);
    return unit(end == first ? outward : packet.mirrored ? -sum : sum) * packet.shell_thickness;
}
#endif

#if SHADOW
// A shadow's record has, in place of the light, its slant and the height of the floor.
vec3 flattened(vec3 world, vec3 projection)
{
    return vec3(world.xy + projection.xy * (world.z - projection.z), projection.z + 1.0);
}
#endif

#if MOVES_VERTICES
vec3 move_vertex(Vertex vertex, Packet packet, vec3 world);
#endif

#if DRAWS_LEVEL(LEVEL_CEL)
vec3 ink_offset(vec3 world, vec3 outward);
#endif

#if LEVEL >= LEVEL_STUDIO
vec4 glitched(vec4 clip)
{
#if HAS_CONTRACT
    if (clip.w > 0.0) {
        float pixels = glitch_shift(0.5 + 0.5 * clip.y / clip.w) * uGlitchDisplacement;
        clip.x += 2.0 * pixels / max(VIEWPORT.z, 1.0) * clip.w;
    }
#endif
    return clip;
}
#endif

#if LEVEL >= LEVEL_FINISH
void pass_on_highlight_inputs(Packet packet, vec3 normal, vec3 to_eye, vec2 chrome)
{
    v_normal = vec4(normal, chrome.s);
    v_to_eye = vec4(to_eye, chrome.t);
    v_light = vec4(packet.light_direction, gamma_entry(4.0 * min(packet.ambient + packet.shade, 255.0)).x);
    v_light_color = vec4(packet.color, gamma_entry(4.0 * packet.shade).x);
#if DRAWS_LEVEL(LEVEL_CEL)
    float gamma = log(gamma_entry(682.0).y / 1023.0) / log(682.0 / 1023.0);
    v_light_curve = vec3(gamma_entry(4.0 * packet.ambient).x, gamma, packet.entity_light_count);
#endif
}
#endif

void main()
{
    Mesh mesh = load_mesh();
    Vertex vertex = load_vertex(mesh);
    Packet packet = load_packet(mesh);
    mat3x4 bone = load_bone(packet.bones, vertex.bone);

    mat3x4 normal_bone = bone;
#if LEVEL >= LEVEL_EVERYTHING
    normal_bone = load_bone(packet.light_bones, vertex.normal_bone);
#endif
    vec3 eye = SHELL != 0 ? SHELL_EYE : EYE;
    vec4 world = vec4(vec4(vertex.position, 1.0) * bone, 1.0);
#if WEIGHTS
    if (vertex.has_weights)
        world.xyz = blend_position(packet.bones, vertex.extra);
#endif
#if SHELL
    world.xyz += shell_offset(vertex, packet, bone, world.xyz);
#elif SHADOW
    world.xyz = flattened(world.xyz, packet.light_direction);
#endif
#if MOVES_VERTICES
    world.xyz = move_vertex(vertex, packet, world.xyz);
#endif
    vec3 normal = unit(vec4(vertex.normal, 0.0) * normal_bone);
#if DRAWS_LEVEL(LEVEL_CEL)
    if (has(mesh.flags, MESH_SURFACE) && IS_INK) {
#if WEIGHTS
        if (vertex.has_weights)
            normal = unit(blend_normal(packet.light_bones, vertex.extra));
#endif
        world.xyz += ink_offset(world.xyz, normal * length(vertex.normal) / float(INK_UNIT));
    }
#endif
    vec3 chrome_normal = normal;
#if WEIGHTS
    if (vertex.has_weights && LIGHTS_STORED_VECTORS) {
        normal = blend_normal(packet.bones, vertex.extra);
        vertex.position = stored_vector(vertex.extra);
        vertex.normal = stored_vector(vertex.extra + 1);
        chrome_normal = unit(vec4(vertex.normal, 0.0) * normal_bone);
    } else if (vertex.has_weights) {
        chrome_normal = normal = unit(blend_normal(packet.light_bones, vertex.extra));
        // Entity lights work in the space of the vertex's own bone.
        vertex.position = (bone * (world.xyz - origin_of(bone))).xyz / dot(bone[0].xyz, bone[0].xyz);
        vertex.normal = (bone * normal).xyz;
    }
#endif
    vec4 clip = CLIP_FROM_WORLD * world;
#if LEVEL >= LEVEL_STUDIO
    v_surface = surface_start;
    if (has(mesh.flags, MESH_SURFACE))
        clip = glitched(clip);
#endif
    gl_Position = vertex.hidden ? vec4(2.0, 2.0, 2.0, 1.0) : clip;
#if CLIPS
    gl_ClipDistance[0] = dot(CLIP_PLANE, world);
#endif
#if LEVEL >= LEVEL_FINISH
    pass_on_highlight_inputs(packet, normal, eye - world.xyz, chrome_texel(chrome_normal, normal_bone, eye));
#endif

    vec3 unlit = SHELL != 0 || FULLBRIGHT_TAKES_LIGHT_COLOR ? packet.color : vec3(1.0);
    vec3 color = has(mesh.flags, MESH_UNLIT) ? unlit : packet.color * light_level(packet, mesh.flags, normal);
    color = has(mesh.flags, MESH_GRAY) ? vec3(packet.opacity) : color;
#if LEVEL >= LEVEL_EVERYTHING
    color = add_entity_lights(color, mesh, packet, vertex);
#endif
    if (TRUNCATES_COLORS_TO_BYTES)
        color = floor(color * 255.0 + 1e-3) / 255.0;
    v_color = SHADOW != 0 ? vec4(0.0, 0.0, 0.0, 0.5 * packet.opacity) : vec4(color, packet.opacity);

    vec2 uv = has(mesh.flags, MESH_UNIT_UV) ? vertex.texel : vertex.texel / mesh.skin_size;
#if LEVEL >= LEVEL_CHROME
    uv = has(mesh.flags, MESH_CHROME) ? chrome_texel(chrome_normal, normal_bone, eye) / mesh.skin_size : uv;
#endif
    v_place = vec4(uv, mesh.layer, dot(DEPTH_FROM_WORLD, world));
    v_skin_rectangle = mesh.skin_rectangle;
#if PASSES_FLAGS
    v_flags = mesh.flags;
#endif
}
