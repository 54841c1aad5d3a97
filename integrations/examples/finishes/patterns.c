/* Generates the images in materials/patterns. All but the fade tile.
 *
 *   cc -std=c17 -DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION patterns.c -lm \
 *       -o patterns
 *   ./patterns write materials/patterns
 *   ./patterns check materials/patterns     fails unless the files hold exactly these pixels
 */
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PI 3.14159265358979323846
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* From 0 to 255. A grey image has only the first channel, and then perhaps alpha. */
typedef struct color {
    double channels[3];
} color;

/* A colour, and its place along a gradient. */
typedef struct gradient_stop {
    double at;
    color color;
} gradient_stop;

static double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

static double saturate(double value)
{
    return fmin(fmax(value, 0), 1);
}

/* Fewer values make a much smaller file. */
static double in_steps(double value, int steps)
{
    return round(value * steps) / steps;
}

static color gradient(const gradient_stop *stops, size_t count, double at)
{
    size_t next = 1;
    while (next + 1 < count && stops[next].at < at)
        next++;
    const gradient_stop *from = &stops[next - 1], *to = &stops[next];
    double share = saturate((at - from->at) / (to->at - from->at));
    color result;
    for (int i = 0; i < 3; i++)
        result.channels[i] = mix(from->color.channels[i], to->color.channels[i], share);
    return result;
}

/* A random number from 0 to 1 for each cell of a grid that repeats after `period` cells. */
static double cell_random(int x, int y, int period, uint32_t seed)
{
    uint32_t column = (uint32_t)(x % period + period) % (uint32_t)period;
    uint32_t row = (uint32_t)(y % period + period) % (uint32_t)period;
    uint32_t bits = column + (row << 8) + (seed << 16);
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x9e3779b1U;
    return bits / 4294967296.0;
}

/* The slope of a corner's random gradient, at an offset from that corner. */
static double corner_slope(int x, int y, int period, uint32_t seed, double across, double down)
{
    double angle = 2 * PI * cell_random(x, y, period, seed);
    return cos(angle) * across + sin(angle) * down;
}

/* Fractal gradient noise, within about 0.6 of zero. */
static double noise(double u, double v, int period, int octaves, uint32_t seed)
{
    double sum = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++, period *= 2, weight /= 2, seed++) {
        int x = (int)floor(u * period), y = (int)floor(v * period);
        double s = u * period - x, t = v * period - y, rows[2];
        for (int i = 0; i < 2; i++)
            rows[i] =
                mix(corner_slope(x, y + i, period, seed, s, t - i),
                    corner_slope(x + 1, y + i, period, seed, s - 1, t - i), s * s * (3 - 2 * s));
        sum += weight * mix(rows[0], rows[1], t * t * (3 - 2 * t));
    }
    return sum;
}

/* The random number of the nearest of some scattered points, so a plane of flat polygons. */
static double voronoi(double u, double v, int period, uint32_t seed)
{
    double nearest = INFINITY, value = 0;
    for (int i = 0; i < 25; i++) {
        int x = (int)floor(u * period) + i % 5 - 2, y = (int)floor(v * period) + i / 5 - 2;
        double distance = hypot(x + cell_random(x, y, period, seed) - u * period,
                                y + cell_random(x, y, period, seed + 1) - v * period);
        if (distance < nearest) {
            nearest = distance;
            value = cell_random(x, y, period, seed + 2);
        }
    }
    return value;
}

/* A twill: each thread goes over two others and under two, one step later in each row. */
static color carbon(double u, double v)
{
    int column = (int)(u * 4), row = (int)(v * 4), step = (column + row) % 4;
    double s = u * 4 - column, t = v * 4 - row;
    bool level = step < 2;
    double along = (step % 2 + (level ? s : t)) / 2, across = level ? t : s;
    double bulge = pow(sin(PI * along), 0.8) * pow(sin(PI * across), 0.35);
    return (color){{mix(20, level ? 255 : 125, bulge)}};
}

/* Layers of light and dark steel, bent by noise as if by a hammer. */
static color damascus(double u, double v)
{
    double layer = 19 * v + 4 * u + 5.2 * noise(u, v, 4, 2, 10) + 0.7 * noise(u, v, 14, 1, 20);
    return (color){{mix(46, 254, in_steps(saturate(0.56 + 0.85 * sin(2 * PI * layer)), 8))}};
}

static color fade(double u, double v)
{
    static const gradient_stop stops[] = {
        {0.00, {{40, 70, 220}}},  {0.17, {{120, 50, 215}}}, {0.38, {{238, 44, 140}}},
        {0.60, {{255, 110, 56}}}, {0.80, {{255, 208, 60}}},
    };
    return gradient(stops, COUNT_OF(stops), u - 0.36 * v + 0.056);
}

/* Camouflage: slanted shards in four greys, with smaller ones on top. Shearing by whole numbers
 * keeps it tiling. */
static color splinter(double u, double v)
{
    static const color greys[] = {
        {{32, 40, 54}}, {{72, 88, 108}}, {{150, 164, 178}}, {{226, 232, 238}}};
    double shard = voronoi(u, u + 3 * v, 11, 30) * 4;
    if (shard > 1)
        shard = voronoi(u + v, 2 * v, 7, 60);
    return greys[shard < 0.17 ? 0 : shard < 0.3 ? 1 : shard < 0.64 ? 2 : 3];
}

/* White, with diagonal bands of alpha whose edges are a pixel wide. */
static color stripes(double u, double v)
{
    double from_middle = fabs(fmod(u + v + 0.5, 1) - 0.5);
    return (color){{255, 255 * saturate(0.5 + (0.25 - from_middle) * 64)}};
}

/* The colours that steel takes as it is heated, from straw through purple to blue. */
static color temper(double u, double v)
{
    static const gradient_stop stops[] = {
        {-0.55, {{210, 202, 176}}}, {-0.32, {{222, 184, 102}}}, {-0.16, {{184, 114, 54}}},
        {-0.07, {{120, 44, 120}}},  {-0.02, {{54, 62, 170}}},   {0.04, {{120, 176, 230}}},
        {0.18, {{34, 106, 212}}},   {0.45, {{18, 36, 132}}},
    };
    return gradient(stops, COUNT_OF(stops), in_steps(noise(u, v, 6, 4, 50) + 0.03, 64));
}

/* The height of overlapping scales, each of which rises towards its round lower edge. */
static double scale_height(double u, double v)
{
    double height = 0;
    for (int row = -1; row <= 3; row++) {
        double across = fmod(u + 1.5 + 0.5 * row, 1) - 0.5, down = v - 0.5 * row;
        double inside = 0.54 - hypot(across, down);
        if (inside > 0)
            height = fmax(height, (0.06 + 0.12 * down - 0.2 * across * across) *
                                      sqrt(saturate(inside * 14)));
    }
    return height;
}

/* In tangent space, with green up. */
static color scales_normal(double u, double v)
{
    const double step = 1.0 / 64;
    double x = scale_height(u - step, v) - scale_height(u + step, v);
    double y = scale_height(u, v + step) - scale_height(u, v - step);
    double length = hypot(hypot(x, y), 2 * step);
    return (color){{128 + 127 * x / length, 128 + 127 * y / length, 128 + 254 * step / length}};
}

/* The raised parts are polished. */
static color scales_specular(double u, double v)
{
    return (color){{255 * in_steps(saturate(scale_height(u, v) * 14 - 0.5), 16)}};
}

#define MAX_SIDE 384

/* One file to write, and the function that paints it. */
typedef struct pattern {
    const char *name;
    int side, channels;
    color (*color_at)(double u, double v);
} pattern;

static const pattern patterns[] = {
    {"carbon", 32, 1, carbon},
    {"damascus", MAX_SIDE, 1, damascus},
    {"fade", 96, 3, fade},
    {"splinter", MAX_SIDE, 3, splinter},
    {"stripes", 64, 2, stripes},
    {"temper", 256, 3, temper},
    {"scales_normal", 64, 3, scales_normal},
    {"scales_specular", 64, 1, scales_specular},
};

static void draw(const pattern *image, uint8_t *pixels)
{
    for (int y = 0; y < image->side; y++)
        for (int x = 0; x < image->side; x++) {
            color pixel = image->color_at((x + 0.5) / image->side, (y + 0.5) / image->side);
            for (int i = 0; i < image->channels; i++)
                *pixels++ = (uint8_t)lround(pixel.channels[i]);
        }
}

static bool file_holds(const char *path, const pattern *image, const uint8_t *pixels)
{
    int width, height, channels;
    uint8_t *stored = stbi_load(path, &width, &height, &channels, 0);
    bool same = stored && width == image->side && height == image->side &&
                channels == image->channels &&
                memcmp(stored, pixels, (size_t)width * (size_t)height * (size_t)channels) == 0;
    stbi_image_free(stored);
    return same;
}

int main(int argc, char **argv)
{
    bool checking = argc == 3 && strcmp(argv[1], "check") == 0;
    if (!checking && (argc != 3 || strcmp(argv[1], "write") != 0)) {
        fputs("usage: patterns write|check FOLDER\n", stderr);
        return 2;
    }

    stbi_write_force_png_filter = 0; /* images of few colours pack best with none */
    stbi_write_png_compression_level = 64;
    int status = 0;
    for (const pattern *image = patterns; image < patterns + COUNT_OF(patterns); image++) {
        static uint8_t pixels[MAX_SIDE * MAX_SIDE * 3];
        char path[4096];
        snprintf(path, sizeof path, "%s/%s.png", argv[2], image->name);
        draw(image, pixels);
        if (checking ? file_holds(path, image, pixels)
                     : stbi_write_png(path, image->side, image->side, image->channels, pixels, 0))
            continue;
        fprintf(stderr, "%s %s\n", path,
                checking ? "is not what patterns.c generates" : "cannot be written");
        status = 1;
    }
    return status;
}
