/* `marrow images`: lists the stock images, or writes them out to look at or paint over. */
#include "arguments.h"
#include "picture.h"

#include <marrow/authoring.h>

static bool contains_ignoring_case(const char *text, const char *part)
{
    while (*text && strncasecmp(text, part, strlen(part)) != 0)
        text++;
    return *text != '\0';
}

static bool write_image(uint32_t index, const char *path)
{
    /* In a game folder, a file of this name is somebody's own version. */
    if (path_exists(path)) {
        report("%s is already there, and is kept", path);
        return true;
    }
    mrw_error error;
    picture image = new_picture(MRW_STOCK_IMAGE_SIDE, MRW_STOCK_IMAGE_SIDE);
    bool written =
        (mrw_stock_image_generate(index, image.pixels, NULL, &error) || report_error(&error)) &&
        make_folders(path_beside(path, "")) && write_picture(&image, false, path);
    free(image.pixels);
    if (written)
        print_path(path, "\n");
    return written;
}

static bool run_images(struct cli_host *host, char **operands)
{
    (void)host, (void)operands;
    const char *folder = option("out"), *only = option("only") ? option("only") : "", *name;
    bool found = false;
    for (uint32_t i = 0; (name = mrw_stock_image_path(i)); i++) {
        if (!contains_ignoring_case(name, only))
            continue;
        found = true;
        or_die(folder ? write_image(i, join_path(folder, name)) : puts(name) >= 0);
    }
    return found || FAIL("no stock image has \"%s\" in its path; marrow images lists them", only);
}

static const flag flags[] = {
    {"out", "DIR", "Write them below this folder; existing files are kept"},
    {"only", "TEXT", "Just those whose path has this in it"},
    {0},
};

const verb images_verb = {
    "images [-o DIR] [--only TEXT]",
    "Lists the stock images, which any material may name, or writes them out.",
    "images --only masks/wear -o stock",
    flags,
    0,
    run_images};
