#include "formulas.h"

#include <math.h>

color color_of(mrw_rgb rgb)
{
    return (color){rgb.r, rgb.g, rgb.b};
}

color gray(double level)
{
    return (color){level, level, level};
}

color scaled(color value, double factor)
{
    return (color){value.r * factor, value.g * factor, value.b * factor};
}

color added(color a, color b)
{
    return (color){fmin(a.r + b.r, 255), fmin(a.g + b.g, 255), fmin(a.b + b.b, 255)};
}

color mixed(color from, color to, double share)
{
    return added(scaled(from, 1 - share), scaled(to, share));
}

color fully_lit(mrw_rgb skin)
{
    return scaled(color_of(skin), 1020.0 / 1023);
}

static double clamped(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/* Without the nudge, a power of 1 would lose a whole step to rounding. */
static double table_entry(double value, double last)
{
    return clamped(floor(value + 1e-9), 0, last);
}

double texture_table(mrw_gamma gamma, int index)
{
    return table_entry(255 * pow(index / 255.0, (double)gamma.texgamma / gamma.gamma), 255);
}

double light_table(mrw_gamma gamma, int index)
{
    double x = fmax(gamma.brightness, 1) * pow(index / 1023.0, gamma.lightgamma);
    double knee = 0.125 - 0.075 * pow(clamped(gamma.brightness, 0, 1), 2);
    double y = x <= knee ? 0.125 * x / knee : 0.125 + 0.875 * (x - knee) / (1 - knee);
    return table_entry(1023 * pow(y, 1.0 / gamma.gamma), 1023);
}

double light_level(double ambient, double shade, double cosine)
{
    const double wrap = 1.4953241;
    return ambient + shade - shade * fmax(0, (fmin(cosine, 1) + wrap - 1) / wrap);
}

double brightness(mrw_shading shading, mrw_gamma gamma, double level)
{
    level = clamped(level, 0, 255);
    int index = shading == MRW_SHADING_XASH3D ? (int)(4 * level) : 4 * (int)level;
    return light_table(gamma, index) / 1023;
}

static double dot(mrw_vec3 a, mrw_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static mrw_vec3 unit_cross(mrw_vec3 a, mrw_vec3 b)
{
    mrw_vec3 cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    float length = (float)sqrt(dot(cross, cross));
    return (mrw_vec3){cross.x / length, cross.y / length, cross.z / length};
}

texel_position chrome_texel(mrw_vec3 normal, mrw_vec3 bone, mrw_vec3 eye, mrw_vec3 view_right)
{
    mrw_vec3 forward = {bone.x - eye.x, bone.y - eye.y, bone.z - eye.z};
    mrw_vec3 up = unit_cross(forward, view_right), right = unit_cross(up, forward);
    return (texel_position){32 * (dot(normal, right) + 1), 32 * (dot(normal, up) + 1)};
}
