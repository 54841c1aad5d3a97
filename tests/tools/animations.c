/* `marrow render` to .gif and .webp, read back through the same libraries. */
#include "flag_model.h"
#include "program.h"

#include <samples.h>
#include <stb_image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 64
#define MOST_FRAMES 100
#define RENDER(...) MARROW("render", "--size", "64x64", __VA_ARGS__)

/* An animation as a browser shows it. */
typedef struct film {
    int count, milliseconds[MOST_FRAMES];
    bool loops;
    uint8_t pixels[MOST_FRAMES][SIDE * SIDE][4];
} film;

static int save_models(void **state)
{
    (void)state;
    sample_model flag = flag_model("flag.mdl");
    const sample_key *keys = flag.sequences[1].keys;
    flag.sequences = (sample_sequence[]){
        {.label = "once", .fps = 3, .frame_count = 3, .keys = keys},
        {.label = "loop", .fps = 20, .frame_count = 3, .keys = keys, .loops = true},
        {.label = "stopped", .frame_count = 3, .keys = keys, .loops = true}};
    flag.sequence_count = 3;
    save_model(".", sample_write(&flag));
    save_model(".", sample_player(0));
    return 0;
}

#if defined(MARROW_HAS_GIF) || defined(MARROW_HAS_WEBP)

static film seen;

static int total_milliseconds(void)
{
    int total = 0;
    for (int i = 0; i < seen.count; i++)
        total += seen.milliseconds[i];
    return total;
}

/* The mean over the pixels of their largest error. */
static double error_against(int frame, const char *path)
{
    int width, height, channels, sum = 0;
    uint8_t *still = stbi_load(path, &width, &height, &channels, 4);
    REQUIRE(still && width == SIDE && height == SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int most = 0;
        for (int channel = still[i * 4 + 3] ? 0 : 3; channel < 4; channel++) {
            int error = abs(still[i * 4 + channel] - seen.pixels[frame][i][channel]);
            most = error > most ? error : most;
        }
        sum += most;
    }
    free(still);
    return (double)sum / (SIDE * SIDE);
}

#endif

#ifdef MARROW_HAS_GIF

#include <gif_lib.h>

static void read_gif(const char *path)
{
    GifFileType *gif = DGifOpenFileName(path, NULL);
    REQUIRE(gif && DGifSlurp(gif) == GIF_OK && gif->ImageCount <= MOST_FRAMES);
    const ExtensionBlock *blocks = gif->SavedImages[0].ExtensionBlocks;
    seen.count = gif->ImageCount;
    seen.loops =
        !memcmp(blocks[0].Bytes, "NETSCAPE2.0", 11) && !memcmp(blocks[1].Bytes, "\1\0\0", 3);
    for (int frame = 0; frame < seen.count; frame++) {
        GraphicsControlBlock control;
        REQUIRE(DGifSavedExtensionToGCB(gif, frame, &control) == GIF_OK);
        /* Or a frame would show through the next. */
        REQUIRE(control.TransparentColor < 0 || control.DisposalMode == DISPOSE_BACKGROUND);
        seen.milliseconds[frame] = control.DelayTime * 10;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int index = gif->SavedImages[frame].RasterBits[i];
            memcpy(seen.pixels[frame][i], &gif->SColorMap->Colors[index], 3);
            seen.pixels[frame][i][3] = index == control.TransparentColor ? 0 : 255;
        }
    }
    DGifCloseFile(gif, NULL);
}

TEST(a_gif_has_the_pictures_of_the_series_in_close_colours)
{
    assert_succeeds(RENDER("trooper.mdl", "--sequence", "run", "--frames", "3", "-o", "a.png"));
    assert_succeeds(RENDER("trooper.mdl", "--sequence", "run", "--frames", "3", "-o", "a.GIF"));
    read_gif("a.GIF");
    assert_true(seen.count == 3 && seen.loops);
    assert_true(error_against(0, "a_000.png") < 0.4 && error_against(2, "a_002.png") < 0.4);
    assert_true(error_against(0, "a_001.png") > 2);
    assert_memory_equal(seen.pixels[1][0], ((uint8_t[]){72, 78, 90, 255}), 4);
}

TEST(a_gif_plays_at_the_sequences_speed)
{
    static const struct {
        const char *sequence, *frames, *warning;
        int count, milliseconds;
    } cases[] = {
        {"once", "8", NULL, 8, 760}, /* 7 steps in 2/3 s, and the last frame for one more */
        {"loop", "3", NULL, 3, 100},   {"loop", "50", "so it gets 5 frames", 5, 100},
        {"stopped", "2", NULL, 2, 70}, {"loop", NULL, NULL, 3, 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_exits(RENDER("flag.mdl", "-o", "a.gif", "--sequence", cases[i].sequence,
                            cases[i].frames ? "--frames" : NULL, cases[i].frames),
                     0, cases[i].warning);
        read_gif("a.gif");
        assert_int_equal(seen.count, cases[i].count);
        assert_int_equal(total_milliseconds(), cases[i].milliseconds);
    }
    assert_succeeds(RENDER("flag.mdl", "-o", "a.gif"));
    read_gif("a.gif");
    assert_true(seen.count == 100 && total_milliseconds() == 4000);
}

TEST(a_sequence_that_ends_plays_from_the_frame_to_its_end_and_no_longer)
{
    assert_succeeds(
        RENDER("flag.mdl", "--sequence", "once", "--frame", "1", "--frames", "3", "-o", "a.gif"));
    read_gif("a.gif");
    assert_int_equal(total_milliseconds(), 500); /* 2 steps in 1/3 s, and the last frame */
    assert_memory_not_equal(seen.pixels[1], seen.pixels[2], sizeof seen.pixels[1]);
}

TEST(a_gif_is_transparent_if_asked)
{
    assert_succeeds(RENDER("flag.mdl", "--frames", "2", "--background", "none", "-o", "a.png"));
    assert_succeeds(RENDER("flag.mdl", "--frames", "2", "--background", "none", "-o", "a.gif"));
    read_gif("a.gif");
    assert_true(error_against(0, "a_000.png") == 0 && error_against(1, "a_001.png") == 0);
    assert_int_equal(seen.pixels[0][0][3], 0);
}

TEST(a_gif_that_is_too_large_or_cannot_be_written_costs_no_file)
{
    save_text("old.gif", "old");
    assert_exits(
        MARROW("render", "flag.mdl", "--frames", "17", "--size", "8192x8192", "-o", "old.gif"), 1,
        "pass the limit");
    const char *line = "ulimit -f 1; \"$0\" render trooper.mdl --size 64x64 --frames 4 -o old.gif";
    assert_exits(run_program((const char *[]){"/bin/sh", "-c", line, MARROW_PATH, NULL}), 1,
                 "old.gif: it cannot be written");
    char *kept = read_text("old.gif");
    assert_string_equal(kept, "old");
    free(kept);
}

#endif

#ifdef MARROW_HAS_WEBP

#include <webp/decode.h>
#include <webp/mux.h>

/* Only the first frame gets its pixels, since the others build on it. */
static void read_webp(const char *path)
{
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    WebPMux *mux = WebPMuxCreate(&(WebPData){bytes, fread(bytes, 1, sizeof bytes, file)}, true);
    fclose(file);
    WebPMuxAnimParams animation;
    REQUIRE(mux && WebPMuxGetAnimationParams(mux, &animation) == WEBP_MUX_OK);
    memset(&seen, 0, sizeof seen);
    seen.loops = animation.loop_count == 0;
    for (WebPMuxFrameInfo frame;
         WebPMuxGetFrame(mux, (uint32_t)seen.count + 1, &frame) == WEBP_MUX_OK;) {
        if (seen.count == 0)
            REQUIRE(WebPDecodeRGBAInto(frame.bitstream.bytes, frame.bitstream.size,
                                       seen.pixels[0][frame.y_offset * SIDE + frame.x_offset],
                                       sizeof seen.pixels[0], SIDE * 4));
        seen.milliseconds[seen.count++] = frame.duration;
        WebPDataClear(&frame.bitstream);
    }
    WebPMuxDelete(mux);
}

TEST(a_webp_has_the_picture_the_speed_and_the_transparency)
{
    const char *const outputs[] = {"a.png", "a.webp"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        assert_succeeds(RENDER("flag.mdl", "--sequence", "once", "--frames", "8", "--samples", "4",
                               "--background", "none", "-o", outputs[i]));
    read_webp("a.webp");
    assert_true(seen.count == 8 && seen.loops && total_milliseconds() == 762);
    assert_true(error_against(0, "a_000.png") == 0 && error_against(0, "a_007.png") > 10);
}

#endif

TEST(a_build_that_lacks_a_library_names_it_and_still_writes_pictures)
{
    const char *line[] = {NO_ANIMATION_PATH, "render", "flag.mdl", "--size=8x8", "-o",
                          "a.gif",           NULL};
    assert_exits(run_program(line), 1, "built without giflib");
    line[5] = "a.webp";
    assert_exits(run_program(line), 1, "built without libwebp");
    line[5] = "still.png";
    assert_succeeds(run_program(line));
    assert_true(file_exists("still.png"));
}

int main(void)
{
    enter_scratch_folder("tools-animations");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_that_lacks_a_library_names_it_and_still_writes_pictures),
#ifdef MARROW_HAS_GIF
        cmocka_unit_test(a_gif_has_the_pictures_of_the_series_in_close_colours),
        cmocka_unit_test(a_gif_plays_at_the_sequences_speed),
        cmocka_unit_test(a_sequence_that_ends_plays_from_the_frame_to_its_end_and_no_longer),
        cmocka_unit_test(a_gif_is_transparent_if_asked),
        cmocka_unit_test(a_gif_that_is_too_large_or_cannot_be_written_costs_no_file),
#endif
#ifdef MARROW_HAS_WEBP
        cmocka_unit_test(a_webp_has_the_picture_the_speed_and_the_transparency),
#endif
    };
    return cmocka_run_group_tests(tests, save_models, NULL);
}
