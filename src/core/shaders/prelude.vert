// Where a vertex finds its mesh, its packet and its bones. This is all that differs between the
// schedules, so a program written against these accessors works under each.
//
// The layouts are those of mesh_builder.h and packet.h.

#if !MERGED
uniform uvec4 u_packet[PACKET_TEXELS];
#endif

#if ADDRESSING == BASE_VERTEX || SHELL || WEIGHTS
uniform usamplerBuffer u_vertices;
#endif

#if ADDRESSING == BASE_VERTEX
// The mesh's number is in the high half of the base vertex, and the index is in the low half.
uniform uvec4 u_mesh[1]; // where the mesh records start

uvec4 mesh_texel(int i) { return texelFetch(u_stream, int(u_mesh[0].x) + (gl_VertexID >> 16) * 2 + i); }
uvec4 vertex_texel(uint base, int i) { return texelFetch(u_vertices, (int(base) + (gl_VertexID & 0xFFFF)) * 2 + i); }
#else
layout(location = 0) in uvec4 a_position;
layout(location = 1) in uvec4 a_normal;

uvec4 vertex_texel(uint base, int i) { return i == 0 ? a_position : a_normal; }
#if ADDRESSING == BASE_INSTANCE
layout(location = 2) in uvec4 a_mesh;
layout(location = 3) in uvec4 a_skin_rectangle;

uvec4 mesh_texel(int i) { return i == 0 ? a_mesh : a_skin_rectangle; }
#else
uniform uvec4 u_mesh[2];

uvec4 mesh_texel(int i) { return u_mesh[i]; }
#endif
#endif

#if MERGED
uvec4 packet_texel(uint packet, int i) { return texelFetch(u_stream, int(packet) + i); }
uvec4 bone_row(uint first, int row) { return texelFetch(u_stream, int(first) + row); }
#else
uvec4 packet_texel(uint packet, int i) { return u_packet[i]; }
#if ADDRESSING == INSTANCES
layout(location = 2) in uvec4 a_bone_x;
layout(location = 3) in uvec4 a_bone_y;
layout(location = 4) in uvec4 a_bone_z;
layout(location = 5) in uvec4 a_instance; // its mesh and render amount

uvec4 bone_row(uint first, int row) { return row == 0 ? a_bone_x : row == 1 ? a_bone_y : a_bone_z; }
#else
layout(std140) uniform Bones { uvec4 u_bones[BONE_ROWS]; };

uvec4 bone_row(uint first, int row) { return u_bones[first + uint(row)]; }
#endif
#endif

struct Mesh {
    uint packet;
    uint base_vertex;
    uint flags; // and the skin's slot, in the top byte
    float layer;
    vec2 skin_size;
    vec4 skin_rectangle;
};

Mesh load_mesh()
{
    uvec4 words = mesh_texel(0);
#if LEVEL >= LEVEL_STUDIO
    // Such a mesh points to its surface record, and that to its packet.
    surface_start = words.x;
    if (MARKS != 0 || has(words.z, MESH_SURFACE))
        words.x = surface_texel(0).x;
#endif
    return Mesh(words.x, words.y, words.z, float(words.z >> 16 & 0xFFu),
                vec2(words.w & 0xFFFFu, words.w >> 16), uintBitsToFloat(mesh_texel(1)));
}

struct Vertex {
    vec3 position;
    vec3 normal; // of any length
    vec2 texel;
    vec3 outward; // on a shell, instead of the texel
    int edge_count; // on a shell at a joint: the far edges of the triangles round it
    int extra; // in u_vertices: its weights if it has any, then those edges
    bool has_weights;
    uint bone;
    uint normal_bone;
    bool hidden; // it belongs to a body that this instance does not show
};

vec3 unpack_direction(uvec2 words)
{
    return vec3(ivec3(words.xxy << uvec3(16, 0, 16)) >> 16);
}

Vertex load_vertex(Mesh mesh)
{
    uvec4 first = vertex_texel(mesh.base_vertex, 0);
    uvec4 second = vertex_texel(mesh.base_vertex, 1);
#if ADDRESSING == INSTANCES
    bool hidden = first.w >> 16 != a_instance.x;
#else
    bool hidden = false;
#endif
    uint extra = second.y & 0x7FFF0000u | (SHELL != 0 ? second.w : first.w) >> 16;
    return Vertex(uintBitsToFloat(first.xyz), unpack_direction(second.xy), uintBitsToFloat(second.zw),
                  unpack_direction(second.zw), int(first.w >> 16), int(mesh.base_vertex + extra) * 2,
                  WEIGHTS != 0 && second.y >> 31 != 0u, first.w & 0xFFu, (first.w >> 8) & 0xFFu, hidden);
}

struct Packet {
    uint bones;
    vec3 light_direction;
    vec3 color;
    float ambient;
    float shade;
    float opacity;

    // These cost a fetch, which a program that does not read them saves.
    uint light_bones;
    int entity_light_count;
    float shell_thickness;
    bool mirrored;
};

Packet load_packet(Mesh mesh)
{
    uvec4 first = packet_texel(mesh.packet, 0);
    uvec4 second = packet_texel(mesh.packet, 1);
    uvec4 third = packet_texel(mesh.packet, 2);
#if ADDRESSING == INSTANCES
    uint amount = a_instance.y;
#else
    uint amount = second.w >> 16;
#endif
    return Packet(first.w, uintBitsToFloat(first.xyz), uintBitsToFloat(second.xyz),
                  float(second.w & 0xFFu), float((second.w >> 8) & 0xFFu), float(amount) / 255.0,
                  third.x, int(third.y), uintBitsToFloat(third.z), third.w != 0u);
}

// Apply it as `vec4(point, 1.0) * bone`.
mat3x4 load_bone(uint pose, uint bone)
{
    uint first = pose + bone * 3u;
    return mat3x4(uintBitsToFloat(bone_row(first, 0)), uintBitsToFloat(bone_row(first, 1)),
                  uintBitsToFloat(bone_row(first, 2)));
}

struct EntityLight {
    vec3 origin;
    float radius_squared;
    vec3 linear_color; // 0 to 1023
};

EntityLight load_entity_light(Mesh mesh, int index)
{
    vec4 place = uintBitsToFloat(packet_texel(mesh.packet, 3 + index * 2));
    vec4 color = uintBitsToFloat(packet_texel(mesh.packet, 4 + index * 2));
    return EntityLight(place.xyz, place.w, color.rgb);
}

// The tables of shading.h: light, linear and screen.
uniform usamplerBuffer u_gamma;

vec3 gamma_entry(float index)
{
    return uintBitsToFloat(texelFetch(u_gamma, int(clamp(index, 0.0, 1023.0))).xyz);
}
