#include "reference.h"

#include <math.h>
#include <stdio.h>

#define SIDE CANVAS_SIDE
#define AREA (SIDE * SIDE)

/* A sample on a panel's rim, and a pixel with two nearest edges, may go either way. So the picture
 * is worked out leaning both ways, and must lie between the two. */
typedef enum leaning {
    LOW,
    HIGH
} leaning;
#define RIM_PIXELS 0.01

/* All by pixel, bottom row first. */
static struct {
    const panel *nearest;
    bool hidden;
} silhouette[AREA];
static double expected[2][AREA][3];

static double triple(mrw_vec3 a, mrw_vec3 b, mrw_vec3 c)
{
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) +
           a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

/* How far below the eye the ray through this point of Z = 0 meets the panel, or infinity. */
static double cast(const panel *each, float x, float y, leaning lean)
{
    mrw_vec3 ray = {x, y, -EYE_HEIGHT};
    mrw_vec3 to_centre = {each->centre.x, each->centre.y, each->centre.z - EYE_HEIGHT};
    double volume = triple(ray, each->across, each->up);
    double distance = EYE_HEIGHT * triple(to_centre, each->across, each->up) / volume;
    double across = triple(ray, to_centre, each->up) / volume;
    double up = triple(ray, each->across, to_centre) / volume;
    double rim = lean == HIGH ? RIM_PIXELS : -RIM_PIXELS;
    bool inside = fabs(across) < 1 + rim / hypotf(each->across.x, each->across.y) &&
                  fabs(up) < 1 + rim / hypotf(each->up.x, each->up.y);
    return inside && distance > NEAR_PLANE - rim / 10 ? distance : INFINITY;
}

static void trace_pixel(const panel *panels, size_t count, uint32_t entity, int pixel,
                        const float *offsets, leaning lean)
{
    int column = pixel % SIDE - SIDE / 2, row = pixel / SIDE - SIDE / 2;
    double nearest = INFINITY;
    silhouette[pixel].nearest = NULL;
    silhouette[pixel].hidden = true;
    for (const float *offset = offsets; *offset >= 0; offset += 2) {
        double own = INFINITY, scene = INFINITY;
        for (const panel *each = panels; each < panels + count; each++) {
            double distance = cast(each, (float)column + offset[0], (float)row + offset[1], lean);
            scene = fmin(scene, distance);
            own = each->entity == entity ? fmin(own, distance) : own;
            if (own < nearest) {
                nearest = own;
                silhouette[pixel].nearest = each;
            }
        }
        silhouette[pixel].hidden &= isinf(own) || own > scene;
    }
}

static void trace(const panel *panels, size_t count, uint32_t entity, leaning lean)
{
    float offsets[9] = {0.5f, 0.5f, -1, [8] = -1};
    for (GLuint i = 0; i < canvas.variant.samples; i++)
        canvas.gl.GetMultisamplefv(GL_SAMPLE_POSITION, i, &offsets[2 * i]);
    for (int pixel = 0; pixel < AREA; pixel++)
        trace_pixel(panels, count, entity, pixel, offsets, lean);
}

static bool is_lined_edge(int pixel)
{
    const panel *surface = silhouette[pixel].nearest;
    if (!surface || surface->effect.width <= 0 ||
        surface->effect.mode == (silhouette[pixel].hidden ? VISIBLE_EDGES : HIDDEN_EDGES))
        return false;
    for (int i = 0; i < 9; i++) {
        int x = pixel % SIDE + i % 3 - 1, y = pixel / SIDE + i / 3 - 1;
        if (x >= 0 && x < SIDE && y >= 0 && y < SIDE && !silhouette[y * SIDE + x].nearest)
            return true;
    }
    return false;
}

static void blend(double *rgb, const panel *surface, const float *paint, double gain, double share)
{
    double opacity = surface->render_amount ? surface->render_amount / 255.0 : 1;
    double alpha = paint[3] * opacity * (1 - surface->effect.transparency) * share;
    for (int i = 0; i < 3; i++)
        rgb[i] += (255 * fmin(paint[i] * gain, 1) - rgb[i]) * alpha;
}

static void paint_line(double *rgb, const panel *surface, double distance)
{
    const effect *wanted = &surface->effect;
    double beyond = fmax(distance - wanted->width, 0), step = fmin(beyond, 1);
    double line = 1 - step * step * (3 - 2 * step);
    double fade = wanted->glow_radius > 0 ? fmax(1 - beyond / wanted->glow_radius, 0) : 0;
    double glow = wanted->glow_strength * fade * fade;
    blend(rgb, surface, wanted->line_color, 1 + glow, fmin(line + glow, 1));
}

static void composite(leaning lean)
{
    static int lined[AREA];
    int count = 0;
    for (int pixel = 0; pixel < AREA; pixel++) {
        lined[count] = pixel;
        count += is_lined_edge(pixel);
    }
    for (int pixel = 0; pixel < AREA; pixel++) {
        const panel *surface = silhouette[pixel].nearest, *edge = NULL;
        if (surface && silhouette[pixel].hidden)
            blend(expected[lean][pixel], surface, surface->effect.fill_color, 1,
                  surface->effect.fill);
        int least = 2 * AREA;
        for (int i = 0; !surface && i < count; i++) {
            int x = lined[i] % SIDE - pixel % SIDE, y = lined[i] / SIDE - pixel / SIDE;
            const panel *other = silhouette[lined[i]].nearest;
            if (x * x + y * y < least || (x * x + y * y == least && (other > edge) == lean)) {
                least = x * x + y * y;
                edge = other;
            }
        }
        if (edge)
            paint_line(expected[lean][pixel], edge, sqrt(least));
    }
}

static const uint8_t *pixel_of(const picture *whole, int pixel)
{
    return whole->rgba[SIDE - 1 - pixel / SIDE][pixel % SIDE];
}

static void start_from(const picture *plain)
{
    for (int pixel = 0; pixel < AREA; pixel++) {
        for (int i = 0; i < 3; i++)
            expected[LOW][pixel][i] = expected[HIGH][pixel][i] = pixel_of(plain, pixel)[i];
    }
}

static int require_expected(const picture *plain)
{
    int doubtful = 0;
    for (int i = 0; i < 3 * AREA; i++) {
        int pixel = i / 3, found = pixel_of(&canvas.picture, pixel)[i % 3];
        double low = expected[LOW][pixel][i % 3], high = expected[HIGH][pixel][i % 3];
        doubtful += fabs(low - high) > 4;
        if (found >= fmin(low, high) - 2 && found <= fmax(low, high) + 2)
            continue;
        char message[128];
        snprintf(message, sizeof message, "channel %d of (%d, %d) is %d, not %.1f to %.1f", i % 3,
                 pixel % SIDE - SIDE / 2, pixel / SIDE - SIDE / 2, found, low, high);
        test_stop(message, __FILE__, __LINE__);
    }
    assert_in_range(doubtful, 0, 3 * AREA / 100);
    return canvas_count_different(plain, 0);
}

int require_effects_of_panels(const picture *plain, const panel *panels, size_t count)
{
    start_from(plain);
    for (size_t i = 0; i < count; i++) {
        bool is_new = panels[i].entity && (i == 0 || panels[i].entity != panels[i - 1].entity);
        for (leaning lean = LOW; is_new && lean <= HIGH; lean++) {
            trace(panels, count, panels[i].entity, lean);
            composite(lean);
        }
    }
    return require_expected(plain);
}

int require_effect_round_picture(const picture *plain, effect wanted)
{
    static panel surface;
    surface.effect = wanted;
    for (int pixel = 0; pixel < AREA; pixel++) {
        silhouette[pixel].nearest = pixel_of(plain, pixel)[3] ? &surface : NULL;
        silhouette[pixel].hidden = false;
    }
    start_from(plain);
    composite(LOW);
    composite(HIGH);
    return require_expected(plain);
}
