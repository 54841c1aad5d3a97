/* Splits the cluster of colours with the greatest squared error until there are enough, then
 * refines them by k-means. Nothing is dithered, which would crawl over a moving model. */
#include "palette.h"

#include <math.h>

#define BIN_COUNT (1u << 18)
#define REFINEMENTS 3

/* The pixels that agree in the top six bits of each channel, or those of a whole cluster. */
typedef struct color_bin {
    double count, sums[3];
    uint8_t index; /* in the palette */
} color_bin;

/* A range of the list of used bins. */
typedef struct cluster {
    color_bin **first, **end;
    double error, mean; /* along its widest channel */
    int channel;
} cluster;

palette new_palette(const mrw_rgb *background)
{
    return (palette){.colors = {background ? *background : (mrw_rgb){0}},
                     .transparent = !background,
                     .histogram = keep(allocate(BIN_COUNT, sizeof(color_bin)))};
}

/* NULL for the background. */
static color_bin *bin_of(const palette *self, const uint8_t *pixel)
{
    mrw_rgb back = self->colors[0];
    if (self->transparent ? pixel[3] < 128
                          : pixel[0] == back.r && pixel[1] == back.g && pixel[2] == back.b)
        return NULL;
    return &self->histogram[pixel[0] / 4 << 12 | pixel[1] / 4 << 6 | pixel[2] / 4];
}

void count_colors(palette *self, const picture *image)
{
    for (size_t i = 0; i < pixel_count(image); i++) {
        color_bin *bin = bin_of(self, image->pixels + i * 4);
        if (!bin)
            continue;
        bin->count++;
        for (size_t channel = 0; channel < 3; channel++)
            bin->sums[channel] += image->pixels[i * 4 + channel];
    }
}

static cluster measure_cluster(color_bin **first, color_bin **end)
{
    cluster found = {first, end, 0, 0, 0};
    for (int channel = 0; channel < 3 && end - first > 1; channel++) {
        double count = 0, sum = 0, squares = 0;
        for (color_bin **bin = first; bin < end; bin++) {
            count += (*bin)->count;
            sum += (*bin)->sums[channel];
            squares += (*bin)->sums[channel] * (*bin)->sums[channel] / (*bin)->count;
        }
        if (squares - sum * sum / count > found.error)
            found = (cluster){first, end, squares - sum * sum / count, sum / count, channel};
    }
    return found;
}

/* Leaves each bin with the index of its cluster. */
static void split_clusters(color_bin **first, color_bin **end)
{
    cluster clusters[PALETTE_SIZE] = {[1] = measure_cluster(first, end)};
    for (color_bin **bin = first; bin < end; bin++)
        (*bin)->index = 1;
    for (int added = 2; added < PALETTE_SIZE; added++) {
        cluster *worst = &clusters[1];
        for (int i = 2; i < added; i++)
            worst = clusters[i].error > worst->error ? &clusters[i] : worst;
        if (worst->error == 0)
            return;
        color_bin **middle = worst->first;
        for (color_bin **place = worst->first; place < worst->end; place++) {
            color_bin *bin = *place;
            if (bin->sums[worst->channel] < worst->mean * bin->count) {
                bin->index = (uint8_t)added;
                *place = *middle;
                *middle++ = bin;
            }
        }
        clusters[added] = measure_cluster(worst->first, middle);
        *worst = measure_cluster(middle, worst->end);
    }
}

static mrw_rgb mean_of(const color_bin *bin)
{
    return (mrw_rgb){(uint8_t)lround(bin->sums[0] / bin->count),
                     (uint8_t)lround(bin->sums[1] / bin->count),
                     (uint8_t)lround(bin->sums[2] / bin->count)};
}

static void average_clusters(palette *self, color_bin **first, color_bin **end)
{
    color_bin totals[PALETTE_SIZE] = {0};
    for (color_bin **bin = first; bin < end; bin++) {
        totals[(*bin)->index].count += (*bin)->count;
        for (int channel = 0; channel < 3; channel++)
            totals[(*bin)->index].sums[channel] += (*bin)->sums[channel];
    }
    for (int i = 1; i < PALETTE_SIZE; i++)
        self->colors[i] = totals[i].count > 0 ? mean_of(&totals[i]) : self->colors[i];
}

static uint8_t find_nearest(const palette *self, mrw_rgb color)
{
    int nearest = 1, least = 1 << 30;
    for (int i = 1; i < PALETTE_SIZE; i++) {
        int red = color.r - self->colors[i].r, green = color.g - self->colors[i].g;
        int blue = color.b - self->colors[i].b, distance = red * red + green * green + blue * blue;
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    return (uint8_t)nearest;
}

void choose_colors(palette *self)
{
    color_bin **used = allocate(BIN_COUNT, sizeof(color_bin *)), **end = used;
    for (uint32_t i = 0; i < BIN_COUNT; i++) {
        if (self->histogram[i].count > 0)
            *end++ = &self->histogram[i];
    }
    split_clusters(used, end);
    for (int round = 0; round < REFINEMENTS; round++) {
        average_clusters(self, used, end);
        for (color_bin **bin = used; bin < end; bin++)
            (*bin)->index = find_nearest(self, mean_of(*bin));
    }
    free((void *)used);
}

void index_colors(const palette *self, picture *image)
{
    for (size_t i = 0; i < pixel_count(image); i++) {
        const color_bin *bin = bin_of(self, image->pixels + i * 4);
        image->pixels[i] = bin ? bin->index : 0;
    }
}
