// What every material program shares: the base colour, the glitch, and which pixels are covered.

// What a program's shade() is given.
struct Fragment {
    Place place;   // the mesh's texture coordinates
    vec4 base;     // the skin, or its replacement, tinted
    vec3 light;    // the engines' vertex colour
    vec3 normal;   // in the world, of unit length
    vec3 to_eye;   // likewise
    vec2 chrome;   // chrome coordinates, from 0 to 1
    vec3 light_direction;
    vec3 light_color;
    float full_level;  // the brightness of ambient plus shade
    float shade_level; // of shade alone
    bool lit;          // not fullbright, and not of an additive entity
};

vec4 shade(Fragment fragment);

// The variables take derivatives, and so are found ahead of the branches that read them.
#if DRAWS_LEVEL(LEVEL_FINISH)
Place chrome_place;
#endif
#if DRAWS_LEVEL(LEVEL_CEL)
vec4 shade_cel(Fragment fragment);
#endif
#if DRAWS_LEVEL(LEVEL_NORMAL_MAP)
vec3 world_across, world_down;
vec4 shade_normal_map(Fragment fragment);
#endif

#if HAS_CONTRACT
vec2 screen_position()
{
    return (gl_FragCoord.xy - VIEWPORT.xy) / VIEWPORT.w;
}

Place in_space(Place place, float space)
{
    if (space > 0.5)
        return Place(screen_position(), vec2(1.0 / VIEWPORT.w, 0.0), vec2(0.0, 1.0 / VIEWPORT.w));
    return place;
}

bool survives(float sampled, float amount, bool when_equal)
{
    return amount <= 0.0 || (amount < 1.0 && (when_equal ? sampled >= amount : sampled > amount));
}

bool is_covered(Place place)
{
    Place dissolving = transformed(in_space(place, uDissolveSpace), uDissolveTransform);
    vec2 grain = in_space(place, uNoiseSpace).uv * uNoiseScale;
    uint noise = hash(0x9E3779B9u * cell(grain.x) ^ 0x85EBCA6Bu * cell(grain.y) ^
                      0xC2B2AE35u * tick(uNoiseSeed, uNoiseSpeed));
    return survives(sample_image(uDissolveMap, dissolving).r, uDissolve, false) &&
           survives(float(noise) / 4294967295.0, uNoise, true);
}

// Red is read to one side and blue to the other while the glitch splits them.
vec4 base_color(vec4 skin, Place place)
{
#ifdef uBaseTexture
    Image replacement = uBaseTexture;
#else
    Image replacement = Image(vec2(0.0), 0.0, false, ivec2(0));
#endif
    vec2 split = glitch_shift(screen_position().y) * uGlitchRgbSplit * place.across;
    int samples = uGlitchAmount * uGlitchRgbSplit > 0.0 ? 3 : 1;
    vec4 base = skin;
    for (int i = 0; i < samples; i++) {
        vec2 uv = place.uv + split * (i == 2 ? -1.0 : float(i));
        vec4 sampled = skin;
        if (replacement.size.x > 0)
            sampled = sample_image(replacement, Place(uv, place.across, place.down));
        else if (i > 0)
            sampled = sample_skin_at(uv, place.across, place.down);
        base = mix(base, sampled, bvec4(i < 2, i == 0, i != 1, i == 0));
    }
    return base * uBaseTint;
}
#else
bool is_covered(Place place) { return true; }
vec4 base_color(vec4 skin, Place place) { return skin; }
#endif

#if LEVEL >= LEVEL_FINISH
// A floating-point target limits nothing by itself.
vec4 limited(vec4 color)
{
    return clamp(color, vec4(0.0), vec4(vec3(BRIGHTEST), 1.0));
}

vec4 shade_by_program(Place place, vec4 base)
{
    Fragment fragment = Fragment(place, base, v_color.rgb, unit(v_normal.xyz), unit(v_to_eye.xyz),
                                 vec2(v_normal.w, v_to_eye.w) / 64.0, v_light.xyz, v_light_color.rgb,
                                 v_light.w, v_light_color.w, !has(v_flags, MESH_UNLIT | MESH_GRAY));
    vec4 color = base * v_color, opacity = vec4(1.0, 1.0, 1.0, v_color.a);
    if (LEVEL >= LEVEL_FIRST_HOST || has(v_flags, MESH_FINISH))
        color = limited(shade(fragment)) * opacity;
#if DRAWS_LEVEL(LEVEL_CEL)
    else if (SURFACE_LEVEL == LEVEL_CEL)
        color = limited(shade_cel(fragment)) * opacity;
#endif
#if DRAWS_LEVEL(LEVEL_NORMAL_MAP)
    else if (SURFACE_LEVEL == LEVEL_NORMAL_MAP)
        color = limited(shade_normal_map(fragment)) * opacity;
#endif
    return color;
}
#else
vec4 shade_by_program(Place place, vec4 base) { return base * v_color; }
#endif

vec4 shade_surface()
{
    surface_start = v_surface;
    Place place = place_of(v_place.xy);
#if DRAWS_LEVEL(LEVEL_FINISH)
    chrome_place = place_of(vec2(v_normal.w, v_to_eye.w) / 64.0);
#endif
#if DRAWS_LEVEL(LEVEL_NORMAL_MAP)
    world_across = -dFdx(v_to_eye.xyz);
    world_down = -dFdy(v_to_eye.xyz);
#endif
    vec4 skin = sample_skin();
    if (LEVEL < LEVEL_FIRST_HOST && !has(v_flags, MESH_SURFACE))
        return skin * v_color;

    vec4 color = shade_by_program(place, base_color(skin, place));
    bool stock_color = has(v_flags, MESH_STOCK_COLOR);
    color = mix(color, skin * v_color, bvec4(bvec3(stock_color), has(v_flags, MESH_STOCK_ALPHA)));
    if (!is_covered(place))
        discard;
    return color;
}
