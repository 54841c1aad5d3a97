#include "core/material/image_file.h"

#include "core/base/memory.h"
#include "core/material/faults.h"
#include "core/material/image_decoder.h"
#include "core/material/limits.h"

#include <marrow/authoring.h>

static bool explain_absence(const char *path, mrw_error *error)
{
    const char *advice = "; a path starts from the folder that holds \"models\"";
    for (const char *letter = path; *letter; letter++) {
        if ((unsigned char)*letter >= 0x80)
            advice = "; an accented letter must have the same case and Unicode form as on the disk";
    }
    mrw_guess guess = {.wrong = path};
    for (uint32_t i = 0; mrw_stock_image_path(i); i++)
        mrw_guess_consider(&guess, mrw_stock_image_path(i));
    return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the game has no such file%s",
                    guess.best ? mrw_guess_advice(&guess) : advice);
}

static bool generate_stock_image(const char *path, const mrw_allocator *allocator, mrw_image *image,
                                 mrw_error *error)
{
    int32_t index = mrw_stock_image_find(path);
    if (index < 0)
        return explain_absence(path, error);
    uint8_t *rgba = mrw_allocate(allocator, MRW_STOCK_IMAGE_BYTES, 1, error);
    if (!rgba || !mrw_stock_image_generate((uint32_t)index, rgba, allocator, error)) {
        mrw_release(allocator, rgba);
        return false;
    }
    *image = (mrw_image){rgba, MRW_STOCK_IMAGE_SIDE, MRW_STOCK_IMAGE_SIDE};
    return true;
}

bool mrw_read_image(const mrw_game_files *game, const char *path, const mrw_allocator *allocator,
                    mrw_image *image, mrw_error *error)
{
    mrw_error cause;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = allocator};
    bool done;
    if (mrw_read_game_file(game, path, MRW_LIMIT_IMAGE_FILE_BYTES, &arena, &file, &cause))
        done = mrw_decode_image(&file, allocator, image, &cause);
    else
        done = cause.code == MRW_ERROR_NOT_FOUND &&
               generate_stock_image(path, allocator, image, &cause);
    mrw_arena_release(&arena);
    return done || MRW_FAIL(error, cause.code, "%s: %.800s", path, cause.message);
}
