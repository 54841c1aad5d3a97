// weapon_finish: a pattern over the base, worn through to an underlay, under a highlight.

float worn_share(Place place)
{
    float map = sample_image(uWearMap, transformed(place, uWearMapTransform)).r;
    return uWear > 0.0 ? smoothstep(map - uWearSoftness, map + uWearSoftness, uWear) : 0.0;
}

vec3 highlight(Fragment fragment, float worn)
{
    float mask = sample_image(uReflectMask, transformed(fragment.place, uReflectMaskTransform)).r;
    mask *= mix(1.0, uReflectWear > 0.0 ? worn : 1.0 - worn, abs(uReflectWear));

    vec3 sphere = sample_image(uSphereMap, chrome_place).rgb;
    float facing = max(dot(fragment.normal, unit(fragment.to_eye - fragment.light_direction)), 0.0);
    float gleam = fragment.lit ? uSpecular * fragment.shade_level * pow(facing, uGloss) : 0.0;
    return mask * uReflectTint.rgb * fragment.light_color * (uReflectivity * fragment.full_level * sphere + gleam);
}

vec4 shade(Fragment fragment)
{
    vec4 pattern = sample_image(uPattern, transformed(fragment.place, uPatternTransform)) * uPatternTint;
    vec4 underlay = sample_image(uUnderlay, transformed(fragment.place, uUnderlayTransform)) * uUnderlayTint;
    float worn = worn_share(fragment.place);
    vec3 paint = mix(fragment.base.rgb, pattern.rgb, uLayerMix * pattern.a);
    return vec4(mix(paint, underlay.rgb, worn) * fragment.light + highlight(fragment, worn), fragment.base.a);
}
