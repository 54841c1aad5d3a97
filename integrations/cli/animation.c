#include "animation.h"

#include "arguments.h"
#include "palette.h"

#include <errno.h>
#include <math.h>

#define MAX_ANIMATION_PIXELS (1ull << 30)

#if defined(MARROW_HAS_GIF) || defined(MARROW_HAS_WEBP)

/* Rounding each start, and not each length, keeps the speed right. */
static int start_of(const animation *wanted, uint32_t frame, int ticks_per_second)
{
    return (int)lround(frame * wanted->frame_seconds * ticks_per_second);
}

static bool draw_frame(const animation *wanted, uint32_t frame, picture *image)
{
    if (!wanted->draw(wanted->user, frame, image))
        return false;
    if (wanted->transparent)
        straighten_alpha(image);
    for (size_t i = 0; !wanted->transparent && i < pixel_count(image); i++)
        image->pixels[i * 4 + 3] = 255;
    return true;
}

#endif

#ifdef MARROW_HAS_GIF

#include <gif_lib.h>

static int write_gif_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    return (int)fwrite(bytes, 1, (size_t)size, gif->UserData);
}

static bool put_gif_header(GifFileType *gif, const animation *wanted, const palette *colors)
{
    GifColorType table[PALETTE_SIZE];
    for (int i = 0; i < PALETTE_SIZE; i++)
        table[i] = (GifColorType){colors->colors[i].r, colors->colors[i].g, colors->colors[i].b};
    const ColorMapObject map = {.ColorCount = PALETTE_SIZE, .BitsPerPixel = 8, .Colors = table};
    const uint8_t loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, (int)wanted->width, (int)wanted->height, 8, 0, &map) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(gif);
}

static bool put_gif_frame(GifFileType *gif, const animation *wanted, uint32_t frame,
                          const picture *indices)
{
    const GraphicsControlBlock control = {
        .DisposalMode = wanted->transparent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = start_of(wanted, frame + 1, 100) - start_of(wanted, frame, 100),
        .TransparentColor = wanted->transparent ? 0 : NO_TRANSPARENT_COLOR};
    GifByteType block[4];
    EGifGCBToExtension(&control, block);
    return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof block, block) &&
           EGifPutImageDesc(gif, 0, 0, (int)wanted->width, (int)wanted->height, false, NULL) &&
           EGifPutLine(gif, indices->pixels, (int)pixel_count(indices));
}

static bool fail_to_spool(const animation *wanted)
{
    return FAIL("%s: it cannot be written: a temporary file failed: %s", wanted->path,
                strerror(errno));
}

/* One palette serves all the frames, or still surfaces would flicker. So each is drawn twice. */
static bool encode_gif(const animation *wanted, picture *image, FILE *file)
{
    palette colors = new_palette(wanted->transparent ? NULL : &wanted->background);
    bool drawn = true;
    for (uint32_t i = 0; i < wanted->frame_count && (drawn = draw_frame(wanted, i, image)); i++)
        count_colors(&colors, image);
    choose_colors(&colors);

    int cause;
    GifFileType *gif = or_exit(EGifOpen(file, write_gif_bytes, &cause));
    bool written = put_gif_header(gif, wanted, &colors);
    for (uint32_t i = 0; drawn && written && i < wanted->frame_count; i++) {
        drawn = draw_frame(wanted, i, image);
        index_colors(&colors, image);
        written = put_gif_frame(gif, wanted, i, image);
    }
    written = EGifCloseFile(gif, &cause) && written && fflush(file) == 0 && !ferror(file);
    return drawn && (written || fail_to_spool(wanted));
}

static bool read_piece(void *file, const void **data, size_t *size)
{
    static char piece[1 << 16];
    *data = piece;
    *size = fread(piece, 1, sizeof piece, file);
    return !ferror(file);
}

/* It grows in a nameless file, so that a run that is interrupted leaves nothing behind. */
static bool write_gif(const animation *wanted, picture *image)
{
    FILE *file = open_temporary_file();
    if (!file)
        return fail_to_spool(wanted);
    mrw_error error;
    bool written = encode_gif(wanted, image, file) && check_output_path(wanted->path) &&
                   (fseek(file, 0, SEEK_SET) == 0 || fail_to_spool(wanted)) &&
                   (mrw_replace_file_in_pieces(wanted->path, read_piece, file, &error) ||
                    report_error(&error));
    fclose(file);
    return written;
}

#else
#define write_gif NULL
#endif

#ifdef MARROW_HAS_WEBP

#include <webp/encode.h>
#include <webp/mux.h>

/* Lossy WebP halves the resolution of colour, which smears texels and thin lines. */
#define LOSSLESS_EFFORT 1

static bool add_webp_frame(WebPAnimEncoder *encoder, const picture *image, int start)
{
    WebPConfig config;
    WebPPicture frame;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT) ||
        !WebPPictureInit(&frame))
        return false;
    frame.use_argb = true;
    frame.width = (int)image->width;
    frame.height = (int)image->height;
    bool added = WebPPictureImportRGBA(&frame, image->pixels, frame.width * 4) &&
                 WebPAnimEncoderAdd(encoder, &frame, start, &config);
    WebPPictureFree(&frame);
    return added;
}

static bool write_webp(const animation *wanted, picture *image)
{
    WebPAnimEncoder *encoder =
        or_exit(WebPAnimEncoderNew((int)wanted->width, (int)wanted->height, NULL));
    bool drawn = true, encoded = true;
    for (uint32_t i = 0; drawn && encoded && i < wanted->frame_count; i++) {
        drawn = draw_frame(wanted, i, image);
        encoded = add_webp_frame(encoder, image, start_of(wanted, i, 1000));
    }
    WebPData file = {0};
    mrw_error error;
    encoded =
        encoded &&
        WebPAnimEncoderAdd(encoder, NULL, start_of(wanted, wanted->frame_count, 1000), NULL) &&
        WebPAnimEncoderAssemble(encoder, &file);
    bool written =
        drawn &&
        (encoded ||
         FAIL("%s: it cannot be encoded: %s", wanted->path, WebPAnimEncoderGetError(encoder))) &&
        check_output_path(wanted->path) &&
        (mrw_replace_file(wanted->path, file.bytes, file.size, &error) || report_error(&error));
    WebPDataClear(&file);
    WebPAnimEncoderDelete(encoder);
    return written;
}

#else
#define write_webp NULL
#endif

static const char *const endings[] = {".gif", ".webp", NULL};

/* In the order of the endings. */
static const struct {
    const char *library;
    bool (*write)(const animation *wanted, picture *image);
} formats[] = {{"giflib", write_gif}, {"libwebp", write_webp}};

static int format_of(const char *path)
{
    return path ? find_name(endings, find_ending(path)) : -1;
}

bool is_animation_path(const char *path)
{
    return format_of(path) >= 0;
}

bool check_animation(const animation *wanted)
{
    int format = format_of(wanted->path);
    if (!formats[format].write)
        return FAIL("%s: this marrow was built without %s; end the name in .png for a picture of "
                    "each frame",
                    wanted->path, formats[format].library);
    return (uint64_t)wanted->width * wanted->height * wanted->frame_count <= MAX_ANIMATION_PIXELS ||
           FAIL("%s: %u frames of %ux%u pass the limit of %llu pixels; lower --frames or --size",
                wanted->path, wanted->frame_count, wanted->width, wanted->height,
                MAX_ANIMATION_PIXELS);
}

bool write_animation(const animation *wanted)
{
    picture image = new_picture(wanted->width, wanted->height);
    bool written = formats[format_of(wanted->path)].write(wanted, &image);
    free(image.pixels);
    return written;
}
