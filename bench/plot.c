/* A sweep as SVG: frame time against what was varied. */
#include "report.h"

#include <math.h>

/* Of one chart, in pixels. */
enum {
    WIDTH = 820,
    HEIGHT = 440,
    LEFT = 78,
    RIGHT = 548,
    TOP = 76,
    BOTTOM = 380,
    LABEL_HEIGHT = 18,
    LONGEST_NAME = 44 /* in bytes */
};

/* It has a background of its own, since a page's theme need not be the one that the browser names.
 * The hues are Okabe and Ito's, which colour-blind readers can tell apart. */
static const char style[] =
    "<style>\n"
    "svg{font:13px "
    "sans-serif;fill:#1f2328}.page{fill:#fff}.grid{stroke:#d8dee4}.faint{fill:#59636e}\n"
    ".title{font-size:16px;font-weight:bold}.band{opacity:.2}.line{fill:none;stroke-width:2}\n"
    ".p0{color:#b34700}.p1{color:#946800}.p2{color:#007a5a}.p3{color:#0066b2}"
    ".p5{color:#a34d7f}.p6{color:#59636e}\n"
    "@media(prefers-color-scheme:dark){svg{fill:#e6edf3}.page{fill:#0d1117}.grid{stroke:#30363d}"
    ".faint{fill:#9198a1}\n"
    ".p0{color:#f58346}.p1{color:#e6c229}.p2{color:#2ec79b}.p3{color:#56b4e9}"
    ".p5{color:#dd96bd}.p6{color:#9198a1}}\n"
    "</style>\n";

/* The floor is no way to draw, so it is left out. */
static const char *const labels[BENCH_PATH_COUNT] = {
    [BENCH_STOCK_IMMEDIATE] = "GoldSrc's way", [BENCH_STOCK_ARRAYS] = "Xash3D's way",
    [BENCH_PER_PACKET] = "Marrow, per packet", [BENCH_MERGED] = "Marrow, merged",
    [BENCH_GLOW_64] = "Merged, glow of 64",    [BENCH_NO_EFFECTS] = "Merged, no effects"};

/* The steps of one scene. Both axes are logarithmic: x in powers of two, and y in powers of ten. */
typedef struct chart {
    output *file;
    const bench_result *steps;
    size_t count;
    bench_condition varied;
    double x_low, x_high, y_low, y_high; /* exponents */
} chart;

/* `text` is printable, so valid UTF-8. A long one keeps its end, where a path has its file. */
static void write_text(output *file, const char *text)
{
    if (strlen(text) > LONGEST_NAME) {
        append_text(file, "...");
        for (text += strlen(text) - LONGEST_NAME; (*text & 0xC0) == 0x80;)
            text++;
    }
    for (; *text; text++) {
        if (strchr("<>&", *text)) {
            append_text(file, "&#%d;", *text);
        } else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            append_text(file, "?"); /* XML has no way to write these two */
            text += 2;
        } else {
            append_bytes(file, text, 1);
        }
    }
}

/* NaN where the step has no point on the path. A quartile that is not known is the median. */
static double time_at(const chart *self, size_t step, bench_path path, bench_statistic statistic)
{
    const bench_row *row = &self->steps[step].rows[path];
    const double *of = row->times[BENCH_FRAME].of;
    if (!labels[path] || !row->measured || !isgreater(of[BENCH_MEDIAN], 0) ||
        !isgreaterequal(self->steps[step].conditions[self->varied], 1))
        return NAN;
    return fmax(of[statistic] > 0 ? of[statistic] : of[BENCH_MEDIAN], 1e-6);
}

static double place_x(const chart *self, double value)
{
    return LEFT + (RIGHT - LEFT) * (log2(value) - self->x_low) / (self->x_high - self->x_low);
}

static double place_y(const chart *self, double time)
{
    return BOTTOM - (BOTTOM - TOP) * (log10(time) - self->y_low) / (self->y_high - self->y_low);
}

static void fit_axes(chart *self)
{
    double fewest = NAN, most = NAN, fastest = NAN, slowest = NAN; /* which fmin and fmax skip */
    for (size_t step = 0; step < self->count; step++) {
        fewest = fmin(fewest, self->steps[step].conditions[self->varied]);
        most = fmax(most, self->steps[step].conditions[self->varied]);
        for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
            fastest = fmin(fastest, time_at(self, step, path, BENCH_Q1));
            slowest = fmax(slowest, time_at(self, step, path, BENCH_Q3));
        }
    }
    self->x_low = floor(log2(fmax(fewest, 1)));
    self->x_high = fmax(ceil(log2(most)), self->x_low + 1);
    self->y_low = isnan(fastest) ? 0 : floor(log10(fastest));
    self->y_high = fmax(ceil(log10(slowest)), self->y_low + 1);
}

static void write_axes(const chart *self, const char *x_label)
{
    int stride = 1 + (int)(self->x_high - self->x_low) / 12;
    for (int power = (int)self->x_low; power <= (int)self->x_high; power += stride) {
        double value = ldexp(1, power), x = place_x(self, value);
        append_text(self->file,
                    "<path class='grid' d='M%.1f %dV%d'/>"
                    "<text class='faint' x='%.1f' y='%d' text-anchor='middle'>%.0f</text>\n",
                    x, TOP, BOTTOM, x, BOTTOM + 18, value);
    }
    for (int power = (int)self->y_low; power <= (int)self->y_high; power++) {
        double time = pow(10, power), y = place_y(self, time);
        append_text(self->file,
                    "<path class='grid' d='M%d %.1fH%d'/>"
                    "<text class='faint' x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
                    LEFT, y, RIGHT, LEFT - 8, y + 4, time);
    }
    append_text(self->file,
                "<text x='%d' y='%d' text-anchor='middle'>%s (log scale)</text>\n"
                "<text transform='translate(24 %d) rotate(-90)' text-anchor='middle'>"
                "Frame time in ms (log scale)</text>\n",
                (LEFT + RIGHT) / 2, BOTTOM + 42, x_label, (TOP + BOTTOM) / 2);
}

/* The upper quartile runs backwards, to close the band. */
static void write_points(const chart *self, bench_path path, bench_statistic statistic,
                         bool as_dots)
{
    for (size_t i = 0; i < self->count; i++) {
        size_t step = statistic == BENCH_Q3 ? self->count - 1 - i : i;
        double time = time_at(self, step, path, statistic);
        if (!isnan(time))
            append_text(self->file, as_dots ? "<circle cx='%.1f' cy='%.1f' r='3'/>" : "%.1f,%.1f ",
                        place_x(self, self->steps[step].conditions[self->varied]),
                        place_y(self, time));
    }
}

static void write_line(const chart *self, bench_path path, double last_time, double label_y)
{
    append_text(self->file, "<g class='p%d' fill='currentColor'>\n<polygon class='band' points='",
                (int)path);
    write_points(self, path, BENCH_Q1, false);
    write_points(self, path, BENCH_Q3, false);
    append_text(self->file, "'/>\n<polyline class='line' stroke='currentColor' points='");
    write_points(self, path, BENCH_MEDIAN, false);
    append_text(self->file, "'/>\n");
    write_points(self, path, BENCH_MEDIAN, true);
    append_text(self->file, "\n<text x='%d' y='%.1f' font-weight='bold'>%s: %.*f ms</text>\n</g>\n",
                RIGHT + 12, label_y + 4, labels[path], (int)fmax(0, 2 - floor(log10(last_time))),
                last_time);
}

/* The slowest first, each with its label at its end, or else under the label before. */
static void write_lines(const chart *self)
{
    double ends[BENCH_PATH_COUNT] = {0}, label_y = 0;
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        for (size_t step = self->count; step-- > 0 && !isgreater(ends[path], 0);)
            ends[path] = fmax(time_at(self, step, path, BENCH_MEDIAN), 0);
    }
    for (;;) {
        bench_path slowest = 0;
        int left = 0;
        for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
            slowest = ends[path] > ends[slowest] ? path : slowest;
            left += ends[path] > 0;
        }
        if (left == 0)
            return;
        label_y = fmin(fmax(place_y(self, ends[slowest]), label_y + LABEL_HEIGHT),
                       BOTTOM - LABEL_HEIGHT * (left - 1));
        write_line(self, slowest, ends[slowest], label_y);
        ends[slowest] = 0;
    }
}

static void write_chart(chart *self, const char *renderer, size_t index)
{
    fit_axes(self);
    append_text(self->file,
                "<g transform='translate(0 %zu)'>\n<text class='title' x='%d' y='32'>Frame time: ",
                index * HEIGHT, LEFT);
    write_text(self->file, self->steps->scene);
    append_text(self->file,
                "</text>\n<text class='faint' x='%d' y='54'>Lower is better. "
                "Medians and quartiles. Driver: ",
                LEFT);
    write_text(self->file, renderer);
    append_text(self->file, strcmp(renderer, "NOOP") == 0 || strcmp(renderer, "null") == 0
                                ? ", which draws nothing, so this is the CPU's share.</text>\n"
                                : "</text>\n");
    write_axes(self,
               self->varied == BENCH_MODELS ? "Models in the frame" : "Models between barriers");
    write_lines(self);
    append_text(self->file, "</g>\n");
}

/* The steps of a scene are neighbours. */
static size_t count_steps(const bench_report *run, size_t first)
{
    size_t end = first;
    while (end < run->count && strcmp(run->results[end].scene, run->results[first].scene) == 0)
        end++;
    return end - first;
}

bool bench_plot(const bench_report *run, const char *path)
{
    if (run->sweep == BENCH_SWEEP_NONE || run->count == 0)
        return FAIL("%s: there is nothing to plot, since no scene was run with --sweep", path);
    size_t charts = 0;
    for (size_t first = 0; first < run->count; first += count_steps(run, first))
        charts++;
    output svg = {0};
    append_text(
        &svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' viewBox='0 0 %d %zu'>\n"
        "<title>Frame time of each way to draw</title>\n%s"
        "<rect class='page' width='100%%' height='100%%' rx='6'/>\n",
        WIDTH, charts * HEIGHT, WIDTH, charts * HEIGHT, style);
    bench_condition varied = run->sweep == BENCH_SWEEP_MODELS ? BENCH_MODELS : BENCH_RUN_LENGTH;
    for (size_t index = 0, first = 0; index < charts; index++) {
        chart self = {.file = &svg,
                      .steps = &run->results[first],
                      .count = count_steps(run, first),
                      .varied = varied};
        write_chart(&self, run->renderer, index);
        first += self.count;
    }
    append_text(&svg, "</svg>\n");
    return finish_output(&svg, path);
}
