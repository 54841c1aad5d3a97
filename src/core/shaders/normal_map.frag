// normal_map: relief from a normal map, and a highlight from a specular map.

// Models store no tangents, so they come from how the position changes with the map's coordinates.
// That holds whichever way round the texture, the model or the picture is.
mat3 tangent_frame(vec3 normal, Place place)
{
    float handedness = sign(place.across.x * place.down.y - place.across.y * place.down.x);
    vec3 along_u = handedness * (world_across * place.down.y - world_down * place.across.y);
    vec3 along_v = handedness * (world_down * place.across.x - world_across * place.down.x);
    vec3 tangent = unit(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    return mat3(tangent, bitangent * sign(dot(bitangent, along_v)), normal);
}

vec3 mapped_normal(Fragment fragment)
{
    Place place = transformed(fragment.place, uNormalMapTransform);
    vec3 bent = (sample_image(uNormalMap, place).rgb * 255.0 - 128.0) / 127.0;
    // An image's top row is at v = 0, so a green that points up runs against v.
    bent.xy *= uNormalStrength * vec2(1.0, uNormalGreen > 0.5 ? 1.0 : -1.0);
    bent.z = max(bent.z, 1e-3);
    bool is_flat = uNormalMap.size.x == 0 || dot(bent.xy, bent.xy) < 1e-5;
    return is_flat ? fragment.normal : unit(tangent_frame(fragment.normal, place) * bent);
}

float blinn_phong(Fragment fragment, vec3 normal, vec3 to_light, float shininess)
{
    float facing = max(dot(normal, unit(fragment.to_eye + to_light)), 0.0);
    return pow(facing, shininess) * clamp(4.0 * dot(normal, to_light), 0.0, 1.0);
}

vec4 shade_normal_map(Fragment fragment)
{
    vec3 normal = mapped_normal(fragment);
    vec4 specular = sample_image(uSpecularMap, transformed(fragment.place, uSpecularMapTransform));
    float shininess = max(uShininess * specular.a, 1.0);
    specular.rgb *= uSpecularMap.size.x == 0 ? vec3(0.0) : uSpecularStrength * uSpecularTint.rgb;

    vec3 gleam = fragment.light_color * fragment.shade_level *
                 blinn_phong(fragment, normal, -fragment.light_direction, shininess);
    vec3 on_mapped = vec3(0.0), on_smooth = vec3(0.0);
    for (int i = 0; i < ENTITY_LIGHT_COUNT; i++) {
        Incident light = entity_light(i);
        on_mapped += light.linear_color * max(dot(normal, light.to_light), 0.0);
        on_smooth += light.linear_color * max(dot(fragment.normal, light.to_light), 0.0);
        gleam += add_linear(vec3(0.0), light.linear_color) * blinn_phong(fragment, normal, light.to_light, shininess);
    }
    // Only the difference that the map makes is added, so a flat one leaves the engines' colour.
    vec3 relief = add_linear(scene_light(fragment, lit_share(fragment, normal)), on_mapped) -
                  add_linear(scene_light(fragment, lit_share(fragment, fragment.normal)), on_smooth);
    vec3 light = clamp(fragment.light + relief, 0.0, 1.0);
    vec3 color = fragment.lit ? fragment.base.rgb * light + specular.rgb * gleam : fragment.base.rgb * fragment.light;
    return vec4(color, fragment.base.a);
}
