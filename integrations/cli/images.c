/* `marrow images`: lists the stock images, or writes them out to look at or paint over. */
#include "arguments.h"
#include "paths.h"
#include "picture.h"

#include <marrow/authoring.h>

#include <stdlib.h>
#include <string.h>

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
        make_folders(path, folder_length(path)) && write_picture(&image, false, path);
    free(image.pixels);
    if (written)
        print_path(path, "\n");
    return written;
}

exit_status run_images(int argc, char **argv)
{
    const char *folder = NULL, *only = "";
    const flag flags[] = {
        {"out", "DIR", "Write them below this folder; existing files are kept", &folder, 'o'},
        {"only", "TEXT", "Just those whose path has this in it", &only, 0},
        {0},
    };
    const syntax verb = {"images [-o DIR] [--only TEXT]",
                         "Lists the stock images, which any material may name, or writes them out.",
                         "images --only masks/wear -o stock",
                         flags,
                         NULL,
                         0};
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;

    bool found = false, written = true;
    const char *name;
    for (uint32_t i = 0; written && (name = mrw_stock_image_path(i)); i++) {
        if (!contains_ignoring_case(name, only))
            continue;
        found = true;
        char *path = folder ? join_path(folder, strlen(folder), name) : NULL;
        written = path ? write_image(i, path) : puts(name) >= 0;
        free(path);
    }
    if (!found)
        report("no stock image has \"%s\" in its path; marrow images lists them", only);
    return found && written ? STATUS_SUCCESS : STATUS_FAILURE;
}
