// From a silhouette's mask to its fill, outline and glow. Each step is a program of its own.
//
// The middle three are an exact Euclidean distance transform, at a few fetches for each pixel. The
// nearest edge in a column is found 32 rows at a time, in bits. Along a row the nearest column never
// moves backwards, so only every eighth pixel searches in full, and the others between its answers.

uniform uvec4 u_step[5];

// Rectangles of the framebuffer: x, y, width, height.
#define MASK ivec4(u_step[0])
#define REACHED ivec4(u_step[1])
#define VISIBLE ivec4(u_step[2])
#define REACH int(u_step[3].x)
#define SAMPLES int(u_step[3].y)
#define DEPTH_TOLERANCE uintBitsToFloat(u_step[3].z)
#define HIGHLIGHTED u_step[3].w
// Depth times this grows with distance.
#define AWAY (u_step[4].x != 0u ? -1.0 : 1.0)
#define BRIGHTEST uintBitsToFloat(u_step[4].y)

// A classified pixel is a mark, and these.
const uint HIDDEN = 1u << 30;
const uint WANTS_LINE = 1u << 31;

const int FAR = 1 << 14, PROBE_SPACING = 8;

bool is_inside(ivec2 point, ivec4 area)
{
    return all(greaterThanEqual(point, area.xy)) && all(lessThan(point, area.xy + area.zw));
}

uint unpack_mark(vec4 color)
{
    uvec4 bytes = uvec4(color * 255.0 + 0.5) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

// A step declares only the samplers that it is given. A compiler may keep an unused one, on unit 0,
// and GL refuses to draw with samplers of two types on one unit.
#if defined CLASSIFY || defined CLASSIFY_SAMPLES || defined COMPOSITE
uniform usamplerBuffer u_settings;

struct Settings {
    vec4 fill_color, line_color;
    float width, glow_radius, glow_strength;
    int mode;
};

Settings load_settings(uint pixel)
{
    int first = int(pixel & ~(HIDDEN | WANTS_LINE)) * 3;
    vec4 line = uintBitsToFloat(texelFetch(u_settings, first + 2));
    return Settings(uintBitsToFloat(texelFetch(u_settings, first)), uintBitsToFloat(texelFetch(u_settings, first + 1)),
                    line.x, line.y, line.z, int(line.w));
}
#endif

#if defined PACK_EDGES || defined COMPOSITE
uniform usampler2D u_pixels; // by place in the mask

// 0 outside the mask, whose canvas may be larger and hold anything there.
uint load_pixel(ivec2 place)
{
    uint pixel = texelFetch(u_pixels, clamp(place, ivec2(0), MASK.zw - 1), 0).r;
    return is_inside(place + MASK.xy, MASK) ? pixel : 0u;
}
#endif

#if defined PROBE_ROWS || defined COMPOSITE
uniform usampler2D u_columns; // by the mask's column and the reached row: the rows up to an edge

// The column, the rows up to its edge, and the squared distance.
ivec3 nearest_edge(int x, int row, int first, int last)
{
    ivec3 nearest = ivec3(FAR, FAR, FAR * FAR);
    for (int column = first; column <= last; column++) {
        int across = column - x, up = int(texelFetch(u_columns, ivec2(column, row), 0).r);
        if (across > 0 && across * across >= nearest.z)
            break;
        if (across * across + up * up < nearest.z)
            nearest = ivec3(column, up, across * across + up * up);
    }
    return nearest;
}
#endif

#if defined CLASSIFY || defined CLASSIFY_SAMPLES || defined COPY_SAMPLES
#ifdef CLASSIFY
#define SAMPLER sampler2D
#define MASK_SAMPLES 1
#else
#define SAMPLER sampler2DMS
#define MASK_SAMPLES SAMPLES
#endif
uniform SAMPLER u_marks;
uniform SAMPLER u_mark_depth;

// The mark of a pixel's nearest sample, which is all that counts of it. Its depth is times AWAY.
vec4 nearest_sample(ivec2 place, out float nearest_depth)
{
    vec4 nearest = vec4(0.0);
    nearest_depth = max(AWAY, 0.0);
    for (int i = MASK_SAMPLES - 1; i >= 0; i--) {
        vec4 mark = texelFetch(u_marks, place, i);
        float depth = AWAY * texelFetch(u_mark_depth, place, i).r;
        if (mark != vec4(0.0) && depth <= nearest_depth) {
            nearest = mark;
            nearest_depth = depth;
        }
    }
    return nearest;
}
#endif

#if defined COPY_SAMPLES
layout(location = 0) out vec4 o_color;

void main()
{
    float depth;
    o_color = nearest_sample(ivec2(gl_FragCoord.xy) - MASK.xy, depth);
    gl_FragDepth = AWAY * depth;
}

#elif defined CLASSIFY || defined CLASSIFY_SAMPLES
uniform SAMPLER u_scene_depth;
layout(location = 0) out uint o_word;

// A sample need not lie at the same place in the mask as on the screen, where a window turns the
// pattern upside down. So the mask's nearest is compared with the scene's farthest.
bool is_hidden(ivec2 place, float nearest)
{
    float farthest = -1.0;
    for (int i = 0; i < MASK_SAMPLES; i++)
        farthest = max(farthest, AWAY * texelFetch(u_scene_depth, place + MASK.xy, i).r);
#ifdef CLASSIFY
    // The screen had more samples than a texture can. Neighbours stand in for those that were lost.
    for (int i = 0; i < (SAMPLES > 0 ? 9 : 0); i++) {
        ivec2 neighbour = clamp(place + ivec2(i % 3, i / 3) - 1, ivec2(0), MASK.zw - 1);
        nearest = min(nearest, AWAY * texelFetch(u_mark_depth, neighbour, 0).r);
        farthest = max(farthest, AWAY * texelFetch(u_scene_depth, neighbour + MASK.xy, 0).r);
    }
#endif
    return nearest - farthest > DEPTH_TOLERANCE;
}

void main()
{
    ivec2 place = ivec2(gl_FragCoord.xy);
    float depth;
    uint mark = unpack_mark(nearest_sample(place, depth));
    bool hidden = DEPTH_TOLERANCE >= 0.0 && is_hidden(place, depth);
    Settings settings = load_settings(mark);
    bool wants_line = settings.width > 0.0 && (settings.mode == 1 || hidden == (settings.mode == 0));
    o_word = mark == 0u ? 0u : mark | (hidden ? HIDDEN : 0u) | (wants_line ? WANTS_LINE : 0u);
}

#elif defined PACK_EDGES
layout(location = 0) out uint o_word;

// The screen's border cuts a model as a wall does, and makes no edge either.
bool is_covered(ivec2 place, uint pixel)
{
    return pixel != 0u || !is_inside(place + MASK.xy, VISIBLE);
}

void main()
{
    ivec2 start = ivec2(gl_FragCoord.xy) * ivec2(1, 32);
    uint edges = 0u, candidate = 0u;
    int full_rows = 0; // of three covered pixels, in a row up to this one
    for (int i = -1; i <= min(32, MASK.w - start.y); i++) {
        ivec2 left = start + ivec2(-1, i), middle = start + ivec2(0, i), right = start + ivec2(1, i);
        uint pixel = load_pixel(middle);
        bool full = is_covered(left, load_pixel(left)) && is_covered(middle, pixel) && is_covered(right, load_pixel(right));
        full_rows = full ? full_rows + 1 : 0;
        edges |= full_rows < 3 ? candidate : 0u;
        bool counts = i >= 0 && i < 32 && is_inside(middle + MASK.xy, VISIBLE);
        candidate = counts && (pixel & WANTS_LINE) != 0u ? 1u << i : 0u;
    }
    o_word = edges;
}

#elif defined SEARCH_COLUMNS
uniform usampler2D u_edges; // by the mask's column, and 32 of its rows
layout(location = 0) out uint o_word;

// From a float's exponent. Clearing the bit below it keeps the conversion from rounding up.
int highest_bit(uint bits)
{
    return int(floatBitsToUint(float(bits & ~(bits >> 1))) >> 23) - 127;
}

void main()
{
    int column = int(gl_FragCoord.x), row = int(gl_FragCoord.y) + REACHED.y - MASK.y;
    int limit = REACH + PROBE_SPACING, nearest = FAR;
    for (int word = max(row - limit, 0) >> 5; word <= min(row + limit, MASK.w - 1) >> 5; word++) {
        uint edges = texelFetch(u_edges, ivec2(column, word), 0).r;
        int own_bit = row - word * 32;
        uint above = own_bit > 31 ? 0u : edges & 0xFFFFFFFFu << max(own_bit, 0), below = edges ^ above;
        if (below != 0u && own_bit - highest_bit(below) < abs(nearest))
            nearest = highest_bit(below) - own_bit;
        if (above != 0u && highest_bit(above & (~above + 1u)) - own_bit < abs(nearest))
            nearest = highest_bit(above & (~above + 1u)) - own_bit;
    }
    o_word = uint(nearest);
}

#elif defined PROBE_ROWS
layout(location = 0) out uint o_word;

void main()
{
    int x = int(gl_FragCoord.x) * PROBE_SPACING + REACHED.x - MASK.x, limit = REACH + PROBE_SPACING;
    ivec3 nearest = nearest_edge(x, int(gl_FragCoord.y), max(x - limit, 0), min(x + limit, MASK.z - 1));
    o_word = uint(nearest.z <= limit * limit ? nearest.x : FAR);
}

#elif defined COMPOSITE
uniform usampler2D u_probes; // by probe and the reached row: the mask's column with the nearest edge
layout(location = 0) out vec4 o_color;

vec4 outline(ivec2 place, ivec2 reached)
{
    int left = int(texelFetch(u_probes, ivec2(reached.x / PROBE_SPACING, reached.y), 0).r);
    int right = int(texelFetch(u_probes, ivec2(reached.x / PROBE_SPACING + 1, reached.y), 0).r);
    // If a probe found no edge, none is within reach of the pixels beside it.
    if (max(left, right) == FAR)
        return vec4(0.0);
    ivec3 edge = nearest_edge(place.x, reached.y, min(left, right), max(left, right));
    Settings settings = load_settings(load_pixel(ivec2(edge.x, place.y + edge.y)));

    float beyond = sqrt(float(edge.z)) - settings.width;
    float line = 1.0 - smoothstep(0.0, 1.0, beyond);
    float fade = settings.glow_radius > 0.0 ? max(1.0 - max(beyond, 0.0) / settings.glow_radius, 0.0) : 0.0;
    float glow = settings.glow_strength * fade * fade;
    return vec4(settings.line_color.rgb * (1.0 + glow), settings.line_color.a * min(line + glow, 1.0));
}

void main()
{
    ivec2 place = ivec2(gl_FragCoord.xy) - MASK.xy;
    uint pixel = load_pixel(place);
    vec4 color = (pixel & HIDDEN) != 0u ? load_settings(pixel).fill_color : vec4(0.0);
    if (pixel == 0u && REACH > 0)
        color = outline(place, ivec2(gl_FragCoord.xy) - REACHED.xy);
    if (color.a <= 0.0)
        discard;
    o_color = min(color, vec4(vec3(BRIGHTEST), 1.0));
}

#elif defined COPY
uniform sampler2D u_pixels; // by place in the mask
layout(location = 0) out vec4 o_color;

void main()
{
    o_color = texelFetch(u_pixels, ivec2(gl_FragCoord.xy) - MASK.xy, 0);
}

#elif defined HIGHLIGHT
uniform sampler2D u_marks;
layout(location = 0) out vec4 o_color;

void main()
{
    int counted = 0, highlighted = 0;
    for (int i = 0; i < 9; i++) {
        ivec2 point = ivec2(gl_FragCoord.xy) + ivec2(i % 3, i / 3) - 1;
        if (!is_inside(point, VISIBLE))
            continue;
        counted++;
        if (is_inside(point, MASK) && unpack_mark(texelFetch(u_marks, point - MASK.xy, 0)) == HIGHLIGHTED)
            highlighted++;
    }
    if (highlighted == 0 || highlighted == counted)
        discard;
    o_color = vec4(1.0, 0.78, 0.12, 1.0);
}
#endif
