/* `marrow sheet`: which models it shows, in which cells, and what a failure does. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <stb_image.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* With cells of 64 pixels: a gap of 4, and two lines of label. */
#define CELL 64
#define PITCH_X 68
#define PITCH_Y 96
#define SHEET(folder, ...) MARROW("sheet", folder, "--cell", "64x64", "-o", __VA_ARGS__)

typedef struct cell {
    int red, green; /* pixels of the model's picture that have only this */
    int marked;     /* pixels in the colour of a failure */
    int lettering;  /* bright pixels of the label */
} cell;

static cell read_cell(const char *path, int column)
{
    int width, height, channels;
    uint8_t *pixels = stbi_load(path, &width, &height, &channels, 3);
    REQUIRE(pixels && (column + 1) * PITCH_X < width);
    cell found = {0};
    for (int y = 0; y < PITCH_Y; y++) {
        for (int x = 0; x < CELL; x++) {
            const uint8_t *pixel = pixels + ((4 + y) * width + 4 + column * PITCH_X + x) * 3;
            found.red += pixel[0] > 50 && pixel[1] == 0;
            found.green += pixel[1] > 50 && pixel[0] == 0;
            found.marked += pixel[0] == 112 && pixel[1] == 32;
            found.lettering += y >= CELL && pixel[2] > 200;
        }
    }
    stbi_image_free(pixels);
    return found;
}

static void save_flag(const char *folder, const char *name, bool green)
{
    sample_model flag = flag_model(name);
    flag.skins += green;
    flag.skin_count = 1;
    save_model(folder, sample_write(&flag));
}

TEST(models_of_all_folders_are_in_order_each_over_its_name)
{
    save_flag("order/b", "much_longer_name_than_the_cell_has_room_for.MDL", true);
    save_flag("order", "C\xC3\xA9.mdl", false);
    save_flag("order", "a.mdl", false);
    save_text("order/notes.txt", "no model");
    assert_string_equal(assert_succeeds(SHEET("order//", "s.png", "--columns", "3")).output,
                        "s.png\n");
    survey sheet = survey_picture("s.png");
    assert_true(sheet.width == 4 + 3 * PITCH_X && sheet.height == 4 + PITCH_Y);
    cell first = read_cell("s.png", 0), second = read_cell("s.png", 1);
    assert_true(first.red > 1000 && second.green > 1000 && read_cell("s.png", 2).red > 1000);
    assert_true(first.lettering > 30 && second.lettering > first.lettering);
}

TEST(models_and_folders_are_drawn_in_the_order_that_they_were_named)
{
    sample_model split = flag_model("split.mdl");
    split.texture_companion = true;
    save_model("named", sample_write(&split));
    save_flag("named", "z.mdl", true);
    save_flag("named/more", "a.mdl", false);
    assert_succeeds(
        SHEET("named/z.mdl", "s.png", "named/splitT.mdl", "named/more", "--columns", "9"));
    assert_int_equal(survey_picture("s.png").width, 4 + 2 * PITCH_X);
    assert_true(read_cell("s.png", 0).green > 1000 && read_cell("s.png", 1).red > 1000);
    assert_succeeds(SHEET("named/z.mdl", "s.png"));
    assert_true(read_cell("s.png", 0).lettering > 30);
    assert_exits(SHEET("named/splitT.mdl", "s.png"), 1, "only the companions");
}

TEST(companions_are_left_out_by_their_headers_and_not_by_their_names)
{
    sample_model split = flag_model("split.mdl");
    split.texture_companion = true;
    split.sequences = (const sample_sequence[]){{.label = "own"}, {.label = "apart", .group = 1}};
    save_model("parts", sample_write(&split));
    REQUIRE(rename("parts/split01.mdl", "parts/moved.mdl") == 0);
    save_flag("parts", "car01.mdl", true);
    save_flag("parts", "boaT.mdl", true);
    assert_int_equal(SHEET("parts", "s.png", "--columns", "9").status, 0);
    assert_int_equal(survey_picture("s.png").width, 4 + 3 * PITCH_X);
    assert_true(read_cell("s.png", 1).green > 1000 && read_cell("s.png", 2).red > 1000);
}

TEST(a_model_that_fails_is_marked_and_named_and_the_rest_are_drawn)
{
    save_flag("mixed", "c.mdl", true);
    save_text("mixed/a.mdl", "IDPO, which is Quake's");
    REQUIRE(symlink("nowhere", "mixed/b.mdl") == 0 && mkfifo("mixed/pipe.mdl", 0600) == 0);
    REQUIRE(symlink(".", "mixed/loop") == 0);
    outcome run = assert_exits(SHEET("mixed", "s.png", "--columns", "3"), 0, "2 of the 3 models");
    assert_contains(run.messages, "mixed/a.mdl: it is a Quake model");
    assert_null(strchr(run.messages, '\r'));
    assert_true(read_cell("s.png", 0).marked > 3000 && read_cell("s.png", 1).marked > 3000);
    cell last = read_cell("s.png", 2);
    assert_true(last.green > 1000 && last.marked < 10);
}

TEST(what_one_picture_cannot_hold_goes_on_to_the_next)
{
    for (char name[] = "a.mdl"; name[0] < 'e'; name[0]++)
        save_flag("tall", name, name[0] == 'd');
    outcome run = assert_succeeds(SHEET("tall", "p.png", "--cell", "64x2048", "--columns", "1"));
    assert_string_equal(run.output, "p_000.png\np_001.png\n");
    assert_int_equal(survey_picture("p_000.png").height, 4 + 3 * (2048 + PITCH_Y - CELL));
    survey last = survey_picture("p_001.png");
    assert_int_equal(last.height, 4 + 2048 + PITCH_Y - CELL);
}

TEST(a_name_that_ends_in_jpg_gets_a_jpeg)
{
    save_flag("lossy", "a.mdl", false);
    assert_succeeds(SHEET("lossy", "s.JPG"));
    char *bytes = read_text("s.JPG");
    assert_memory_equal(bytes, "\xFF\xD8\xFF", 3);
    free(bytes);
}

TEST(a_terminal_sees_progress)
{
    save_flag("two", "a.mdl", false);
    save_flag("two", "b.mdl", false);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    pid_t child = fork();
    if (child == 0) {
        if (freopen(ptsname(terminal), "w", stderr) && freopen("/dev/null", "w", stdout))
            execl(MARROW_PATH, "marrow", "sheet", "two", "-o", "s.png", (char *)NULL);
        _exit(127);
    }
    char seen[256] = {0};
    size_t used = 0;
    for (ssize_t size; (size = read(terminal, seen + used, sizeof seen - 1 - used)) > 0;)
        used += (size_t)size;
    close(terminal);
    waitpid(child, NULL, 0);
    assert_contains(seen, "[1/2] a.mdl\r           \r[2/2] b.mdl\r           \r");
}

TEST(a_wrong_folder_or_output_is_named)
{
    save_flag("one", "a.mdl", false);
    REQUIRE(mkdir("empty", 0777) == 0);
    assert_exits(SHEET("empty", "e.png"), 1, "empty holds no models");
    assert_exits(SHEET("absent", "e.png"), 1, "absent: No such file");
    save_text("one/a.txt", "no model");
    assert_exits(SHEET("one/a.txt", "e.png"), 1, "is neither a folder nor a .mdl file");
    assert_exits(SHEET("one", "e.png", "empty"), 1, "empty holds no models");
    assert_exits(MARROW("sheet", "-o", "e.png"), 2, "usage");
    assert_exits(SHEET("one", "one/a.mdl"), 1, "that format cannot be written");
    assert_exits(MARROW("sheet", "one"), 2, "-o OUT.png");
    assert_false(file_exists("e.png"));
}

int main(void)
{
    enter_scratch_folder("tools-sheet");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_of_all_folders_are_in_order_each_over_its_name),
        cmocka_unit_test(models_and_folders_are_drawn_in_the_order_that_they_were_named),
        cmocka_unit_test(companions_are_left_out_by_their_headers_and_not_by_their_names),
        cmocka_unit_test(a_model_that_fails_is_marked_and_named_and_the_rest_are_drawn),
        cmocka_unit_test(what_one_picture_cannot_hold_goes_on_to_the_next),
        cmocka_unit_test(a_name_that_ends_in_jpg_gets_a_jpeg),
        cmocka_unit_test(a_terminal_sees_progress),
        cmocka_unit_test(a_wrong_folder_or_output_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
