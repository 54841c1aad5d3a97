#include "desktop.h"

#include <stb_image_write.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAUSE_MICROSECONDS 40000
#define MOST_TRIES 750
#define SCREEN_BYTES ((size_t)SCREEN_WIDTH * SCREEN_HEIGHT * 4)

static pid_t server, editor;
static const uint8_t *screen; /* blue, green, red and a spare byte */
static char window[32];

/* It dies with the test, however that ends. */
static pid_t start(const char *const *arguments, const char *log)
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(open(log, O_WRONLY | O_CREAT | O_TRUNC, 0666), STDERR_FILENO);
        execv(arguments[0], (char **)arguments);
        _exit(127);
    }
    return child;
}

static void stop(pid_t *process)
{
    if (*process > 0 && kill(*process, SIGTERM) == 0)
        waitpid(*process, NULL, 0);
    *process = 0;
}

/* The server picks a display that is free, and names it once it is ready. */
static void start_server(void)
{
    int ends[2];
    char descriptor[16], size[32], display[16] = ":";
    REQUIRE(pipe(ends) == 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    snprintf(size, sizeof size, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    server =
        start((const char *[]){XVFB_PATH, "-displayfd", descriptor, "-nolisten", "tcp", "-noreset",
                               "-nocursor", "-fbdir", ".", "-screen", "0", size, NULL},
              "server.txt");
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    REQUIRE(answer && fgets(display + 1, sizeof display - 1, answer));
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, true);
}

/* The server keeps its screen in a file, whose pixels come last. */
static void map_screen(void)
{
    struct stat status;
    int file = open("Xvfb_screen0", O_RDONLY);
    REQUIRE(file >= 0 && fstat(file, &status) == 0);
    const uint8_t *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    REQUIRE(bytes != MAP_FAILED);
    screen = bytes + (size_t)status.st_size - SCREEN_BYTES;
}

/* Nothing of the user's desktop is read or reached, and the layout is always the same. */
static void isolate(void)
{
    static const char *const settings[][2] = {
        {"GDK_BACKEND", "x11"},    {"GDK_SCALE", "1"},
        {"GSK_RENDERER", "cairo"}, {"GTK_THEME", "Default:dark"},
        {"GTK_A11Y", "none"},      {"GTK_IM_MODULE", "simple"},
        {"GIO_USE_VFS", "local"},  {"GSETTINGS_BACKEND", "memory"},
        {"LC_ALL", "C.UTF-8"},     {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], true);
    char home[1024];
    REQUIRE(getcwd(home, sizeof home));
    setenv("XDG_CONFIG_HOME", home, true);
    setenv("XDG_DATA_HOME", home, true);
    setenv("XDG_CACHE_HOME", home, true);
    save_text("gtk-4.0/settings.ini", "[Settings]\ngtk-font-name=DejaVu Sans 10\n"
                                      "gtk-enable-animations=false\ngtk-cursor-blink=false\n");
}

void desktop_open(void)
{
    if (!file_exists(XVFB_PATH) || !file_exists(XDOTOOL_PATH))
        test_skip_program("it needs Xvfb and xdotool");
    isolate();
    start_server();
    map_screen();
}

void desktop_close(void)
{
    stop(&server);
}

#define XDOTOOL(...) run_program((const char *[]){XDOTOOL_PATH, __VA_ARGS__, NULL})

static bool find_window(void)
{
    outcome found = XDOTOOL("search", "--onlyvisible", "--name", "Marrow$");
    snprintf(window, sizeof window, "%.*s", (int)strcspn(found.output, "\n"), found.output);
    return found.status == 0;
}

void desktop_start_editor(const char *const *arguments)
{
    /* GTK and the driver keep much until the end. The library's leaks have tests of their own. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);
    editor = start(arguments, "editor.txt");
    AWAIT(find_window());
    /* There is no window manager to do this. */
    input("windowfocus --sync %s", window);
}

void await_editor_exit(void)
{
    int status = 0;
    AWAIT(waitpid(editor, &status, WNOHANG) == editor);
    editor = 0;
    char *messages = read_text("editor.txt");
    bool is_clean = status == 0 && !strstr(messages, "CRITICAL") && !strstr(messages, "WARNING **");
    fputs(is_clean ? "" : messages, stderr);
    free(messages);
    REQUIRE(is_clean);
}

void kill_editor(void)
{
    stop(&editor);
}

void input(const char *format, ...)
{
    char line[512];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    const char *arguments[48] = {XDOTOOL_PATH};
    size_t count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        REQUIRE(count + 1 < COUNT_OF(arguments));
        arguments[count++] = word;
    }
    assert_succeeds(run_program(arguments));
}

bool title_is(const char *title)
{
    const char *shown = XDOTOOL("getwindowname", window).output;
    return strncmp(shown, title, strlen(title)) == 0 && shown[strlen(title)] == '\n';
}

mrw_rgb screen_pixel(int x, int y)
{
    const uint8_t *pixel = screen + (y * SCREEN_WIDTH + x) * 4;
    return (mrw_rgb){pixel[2], pixel[1], pixel[0]};
}

pixel_match find_pixels(bool (*matches)(mrw_rgb), mrw_rectangle area)
{
    pixel_match sum = {0};
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if (matches(screen_pixel(x, y)))
                sum = (pixel_match){sum.count + 1, sum.x + x, sum.y + y};
        }
    }
    return sum.count ? (pixel_match){sum.count, sum.x / sum.count, sum.y / sum.count} : sum;
}

void desktop_wait(int tries, const char *condition, const char *file, int line)
{
    if (tries < MOST_TRIES) {
        usleep(PAUSE_MICROSECONDS);
        return;
    }
    static mrw_rgb pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++)
        pixels[i] = screen_pixel(i % SCREEN_WIDTH, i / SCREEN_WIDTH);
    stbi_write_png("failure.png", SCREEN_WIDTH, SCREEN_HEIGHT, 3, pixels, 0);
    char *messages = read_text("editor.txt");
    fputs(messages, stderr);
    free(messages);
    test_stop(condition, file, line);
}
