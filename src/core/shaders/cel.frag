// cel: light in bands, a rim light, and the colour of the ink line.

float soft_step(float edge, float value)
{
    return smoothstep(edge - uBandSoftness, edge + uBandSoftness, value);
}

vec3 banded_light(Fragment fragment)
{
    float bands = floor(uBands + 0.5);
    float scaled = lit_share(fragment, fragment.normal) * bands;
    float edge = clamp(floor(scaled + 0.5), 1.0, bands - 1.0);
    float band = edge - 1.0 + soft_step(edge, scaled);
    vec3 light = scene_light(fragment, (band + 0.5) / (bands - 0.5)) *
                 mix(uShadowTint.rgb, vec3(1.0), band / (bands - 1.0));

    vec3 added = vec3(0.0);
    for (int i = 0; i < ENTITY_LIGHT_COUNT; i++) {
        Incident incident = entity_light(i);
        added += incident.linear_color * soft_step(uBandSoftness, dot(fragment.normal, incident.to_light));
    }
    return add_linear(light, added);
}

vec4 shade_cel(Fragment fragment)
{
    vec3 light = fragment.lit && !has(v_flags, MESH_FLAT) ? banded_light(fragment) : fragment.light;
    float rim = 1.0 - soft_step(uRimWidth - uBandSoftness, abs(dot(fragment.normal, fragment.to_eye)));
    rim *= fragment.lit ? uRimStrength * fragment.full_level : 0.0;
    vec3 color = fragment.base.rgb * light + rim * uRimColor.rgb * fragment.light_color;
    return vec4(IS_INK ? uInkColor.rgb : color, fragment.base.a);
}
