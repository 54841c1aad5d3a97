// Bone weights, in the layout of list_weights in mesh_builder.c. `weights` is their first texel.

vec3 stored_vector(int texel)
{
    return uintBitsToFloat(texelFetch(u_vertices, texel).xyz);
}

int influence_count(int texel)
{
    return int(texelFetch(u_vertices, texel).w >> 16);
}

vec3 blend_influences(uint pose, int first, int count, float w)
{
    vec3 sum = vec3(0.0);
    for (int i = first; i < first + count; i++) {
        uvec4 words = texelFetch(u_vertices, i);
        vec3 posed = vec4(uintBitsToFloat(words.xyz), w) * load_bone(pose, words.w & 0xFFu);
        sum += float(words.w >> 16) / 255.0 * posed;
    }
    return sum;
}

vec3 blend_position(uint pose, int weights)
{
    return blend_influences(pose, weights + 2, influence_count(weights), 1.0);
}

vec3 blend_normal(uint pose, int weights)
{
    return blend_influences(pose, weights + 2 + influence_count(weights), influence_count(weights + 1), 0.0);
}

int end_of_weights(int weights)
{
    return weights + (3 + influence_count(weights) + influence_count(weights + 1)) / 2 * 2;
}
