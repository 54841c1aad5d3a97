// Material images. They lie in pages, so that a change of image ends no batch, and so trilinear and
// anisotropic filtering are done here.

uniform sampler2DArray u_images;

// Texture coordinates, with their change from one pixel to the next.
struct Place {
    vec2 uv, across, down;
};

Place place_of(vec2 uv)
{
    return Place(uv, dFdx(uv), dFdy(uv));
}

// By a scale in xy and an offset in zw.
Place transformed(Place place, vec4 transform)
{
    return Place(place.uv * transform.xy + transform.zw, place.across * transform.xy, place.down * transform.xy);
}

vec4 sample_level(Image image, int level, vec2 uv)
{
    vec2 corner = image.corner + vec2(level_corner(level, image.size));
    vec2 texel = corner + fract(uv) * vec2(max(image.size >> level, 1));
    return textureLod(u_images, vec3(texel / vec2(textureSize(u_images, 0).xy), image.layer), 0.0);
}

// White if the material has no such image.
vec4 sample_image(Image image, Place place)
{
    if (image.transposed)
        place = Place(place.uv.yx, place.across.yx, place.down.yx);
    vec2 size = vec2(image.size);
    vec2 spans = vec2(length(place.across * size), length(place.down * size));
    vec2 longer_axis = spans.x > spans.y ? place.across : place.down;
    float longer = max(spans.x, spans.y), shorter = min(spans.x, spans.y);
    // Clamped as an integer, so that not even NaN makes the loop long.
    int taps = clamp(int(ceil(longer / max(shorter, 1.0) - 0.05)), 1, MOST_ANISOTROPY);
    // Even log2(1.0) may be just below 0.
    float level = clamp(log2(max(longer / float(taps), 1.0)), 0.0, max(last_level(size), 0.0));
    float blend = fract(level);

    vec4 sum = vec4(0.0);
    int fetches = image.size.x == 0 ? 0 : blend > 0.0 ? 2 * taps : taps;
    for (int i = 0; i < fetches; i++) {
        bool coarser = i >= taps;
        float along = (float(coarser ? i - taps : i) + 0.5) / float(taps) - 0.5;
        sum += sample_level(image, int(level) + int(coarser), place.uv + along * longer_axis) *
               (coarser ? blend : 1.0 - blend);
    }
    return fetches == 0 ? vec4(1.0) : sum / float(taps);
}

vec4 sample_image(Image image, vec2 uv)
{
    return sample_image(image, place_of(uv));
}
