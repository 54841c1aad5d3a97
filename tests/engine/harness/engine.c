#include "engine.h"

#include "game.h"

#include <buffer.h>

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_SECONDS "150"
#define OUTPUT_FILE "engine.log"

static char engine_folder[PATH_MAX], game_client[PATH_MAX];
static sample_buffer script_text, entity_text;

static void append_text(sample_buffer *buffer, const char *text)
{
    sample_append(buffer, text, strlen(text));
}

void script_without_precaching(const char *line)
{
    append_text(&script_text, line);
    append_text(&script_text, "\n");
}

void map_entity(const char *format, ...)
{
    char keys[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    append_text(&entity_text, "{ ");
    append_text(&entity_text, keys);
    append_text(&entity_text, " }\n");
}

/* A sprite entity with a name starts switched off, and precaches whatever it is given. */
static void precache(const char *name)
{
    if (!entity_text.data || !memmem(entity_text.data, entity_text.size, name, strlen(name)))
        map_entity("\"classname\" \"env_sprite\" \"targetname\" \"unseen\" \"model\" \"%s\"", name);
}

void script(const char *format, ...)
{
    char line[512], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    script_without_precaching(line);
    for (char *word = strtok_r(line, " =", &rest); word; word = strtok_r(NULL, " =", &rest))
        if (strstr(word, ".mdl") || strstr(word, ".spr"))
            precache(word);
}

/* In a game the mouse reports only movement, so it starts from the window's corner. */
void point_at(int x, int y)
{
    script("input mousemove_relative -- -2000 -2000");
    script("input mousemove_relative %d %d", x, y);
}

void click_at(int x, int y)
{
    point_at(x, y);
    script("input click 1");
}

/* As fork, but the child writes to `log` and does not outlive this program. */
static pid_t start_child(const char *log, int parting_signal)
{
    fflush(NULL);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, parting_signal);
        int file = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
    }
    return child;
}

static _Noreturn void become(const char *const *arguments)
{
    execvp(arguments[0], (char *const *)arguments);
    perror(arguments[0]);
    _exit(127);
}

/* Its only socket is an abstract one, which belongs to this program's network namespace. */
static void start_x_server(void)
{
    int ready[2];
    REQUIRE(pipe(ready) == 0);
    char descriptor[16], display[16] = ":";
    snprintf(descriptor, sizeof descriptor, "%d", ready[1]);
    if (start_child("xvfb.log", SIGTERM) == 0)
        become((const char *[]){"Xvfb", "-displayfd", descriptor, "-screen", "0", "1024x768x24",
                                "-nolisten", "tcp", "-nolisten", "unix", "-noreset", NULL});
    close(ready[1]);
    FILE *answer = fdopen(ready[0], "r");
    if (!answer || !fgets(display + 1, sizeof display - 1, answer))
        test_stop(engine_read_file("xvfb.log"), __FILE__, __LINE__);
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, true);
}

static void find_game_client(void)
{
    char pattern[PATH_MAX + 32];
    snprintf(pattern, sizeof pattern, "%s/valve/cl_dlls/client*.so", engine_folder);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) {
        fprintf(stderr, "XASH3D_DIR is set, but there is no %s\n", pattern);
        exit(EXIT_FAILURE);
    }
    snprintf(game_client, sizeof game_client, "%s", found.gl_pathv[0]);
    globfree(&found);

    const int own_class = sizeof(void *) == 4 ? ELFCLASS32 : ELFCLASS64;
    if (engine_read_file(game_client)[EI_CLASS] != own_class)
        test_skip_program("the engine and this build differ in their pointer size");
}

void engine_prepare(const char *scratch_name)
{
    const char *folder = getenv("XASH3D_DIR");
    if (!folder || !*folder)
        test_skip_program("XASH3D_DIR is not set");
    if (!realpath(folder, engine_folder))
        snprintf(engine_folder, sizeof engine_folder, "%s", folder);
    find_game_client();
    if (unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0)
        test_skip_program("this user cannot make a network namespace to keep the engine in");

    REQUIRE(chdir(test_scratch_folder(scratch_name)) == 0);
    game_write(engine_folder);
    start_x_server();
}

void engine_enter_new_game(const char *folder)
{
    REQUIRE(mkdir(folder, 0777) == 0 && chdir(folder) == 0);
    game_write(engine_folder);
}

/* It is the only device of this program's network namespace, and starts switched off. */
static void switch_on_loopback(void)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    int control = socket(AF_INET, SOCK_DGRAM, 0);
    REQUIRE(control >= 0 && ioctl(control, SIOCSIFFLAGS, &request) == 0);
    close(control);
}

static void write_inputs(engine_options options)
{
    precache("sprites/beam.spr");
    sample_append(&entity_text, "", 1);
    game_write_map("room", entity_text.data);
    game_write_map("other", entity_text.data);
    test_write_file(".", "script.txt", script_text.data, script_text.size);
    script_text.size = entity_text.size = 0;

    /* The engine saves its variables when it quits, and the next run is not to inherit them. */
    static const char *const saved[] = {"config.cfg", "video.cfg", "opengl.cfg"};
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        test_write_file(GAME_FOLDER, saved[i], "", 0);
    char settings[256];
    snprintf(settings, sizeof settings,
             "gl_vsync 0; fps_max 0; host_framerate 0.01; sleeptime 0; sv_cheats 1; hud_draw 0\n"
             "gl_check_errors %d\n",
             !options.measures);
    test_write_file(GAME_FOLDER, "valve.rc", settings, strlen(settings));
}

static void set_environment(engine_options options)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        _exit(127);
    setenv("HOME", here, true);
    setenv("XASH3D_BASEDIR", here, true);
    setenv("LD_LIBRARY_PATH", engine_folder, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
    setenv("MESA_SHADER_CACHE_DIR", SHADER_CACHE_PATH, false);
    setenv("DIRECTOR_CLIENT", options.without_plugin ? game_client : PLUGIN_PATH, true);
    setenv("MARROW_REAL_CLIENT", game_client, true);
    setenv("GAME_CLIENT", game_client, true);
    /* A sanitizer's runtime must come first in the process. The engine's leaks are its own. */
    setenv("LD_PRELOAD", options.counts_draw_calls ? SANITIZER " " COUNTER_PATH : SANITIZER, true);
    setenv("ASAN_OPTIONS", "detect_leaks=0:alloc_dealloc_mismatch=0", true);
    if (!options.measures)
        setenv("MESA_DEBUG", "1", true);
    if (options.variable)
        setenv(options.variable, options.value, true);
}

/* Without the colour codes, which the engine puts even between the words of a line. */
static const char *read_output(void)
{
    static sample_buffer plain;
    plain.size = 0;
    for (const char *text = engine_read_file(OUTPUT_FILE); *text;) {
        size_t length = strcspn(text, "\033");
        sample_append(&plain, text, length);
        text += length + strcspn(text + length, "m");
        text += *text == 'm';
    }
    sample_append(&plain, "", 1);
    return plain.data;
}

int engine_start(engine_options options)
{
    if (options.port)
        switch_on_loopback();
    write_inputs(options);
    char program[PATH_MAX + 8];
    snprintf(program, sizeof program, "%s/xash3d", engine_folder);
    pid_t child = start_child(OUTPUT_FILE, SIGTERM);
    if (child == 0) {
        set_environment(options);
        /* A fatal error opens a message box, which nobody will close. */
        become((const char *[]){"timeout",
                                "--kill-after=2",
                                TIME_LIMIT_SECONDS,
                                program,
                                options.port ? "-port" : "-noip",
                                options.port ? options.port : "-noip",
                                "-noip6",
                                "-nosound",
                                options.takes_input ? "-nojoy" : "-noenginemouse",
                                "-dev",
                                "1",
                                "-ref",
                                "gl",
                                "-windowed",
                                "-width",
                                options.takes_input ? "1024" : "640",
                                "-height",
                                options.takes_input ? "640" : "480",
                                "-clientlib",
                                DIRECTOR_PATH,
                                NULL});
    }
    return child;
}

const char *engine_finish(int process)
{
    int status;
    REQUIRE(waitpid(process, &status, 0) == process);
    const char *output = read_output();
    if (status != 0 || !strstr(output, "the script has ended")) {
        size_t length = strlen(output);
        fputs(output + (length > 4000 ? length - 4000 : 0), stderr);
        test_stop("the engine did not finish the script", __FILE__, __LINE__);
    }
    return output;
}

const char *engine_run(engine_options options)
{
    return engine_finish(engine_start(options));
}

int engine_start_server(void)
{
    switch_on_loopback();
    test_write_file(GAME_FOLDER, "script.cfg", script_text.data, script_text.size);
    write_inputs((engine_options){0});
    char program[PATH_MAX + 8];
    snprintf(program, sizeof program, "%s/xash3d", engine_folder);
    pid_t child = start_child(OUTPUT_FILE, SIGKILL);
    if (child == 0) {
        set_environment((engine_options){0});
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        become((const char *[]){program, "-dedicated", "-noip6", "-dev", "1", "+exec", "script.cfg",
                                NULL});
    }
    return child;
}

const char *engine_stop_server(int process)
{
    REQUIRE(waitpid(process, NULL, WNOHANG) == 0);
    REQUIRE(kill(process, SIGKILL) == 0 && waitpid(process, NULL, 0) == process);
    return read_output();
}

int count_occurrences(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

int number_after(const char *text, const char *words)
{
    const char *found = strstr(text, words);
    if (!found)
        test_stop(words, __FILE__, __LINE__);
    return (int)strtol(found + strlen(words), NULL, 10);
}

int engine_gl_errors(const char *output)
{
    return count_occurrences(output, "OpenGL Error") +
           count_occurrences(output, "Mesa: User error");
}

const char *engine_read_file(const char *path)
{
    static sample_buffer text;
    FILE *file = fopen(path, "rb");
    if (!file)
        test_stop(path, __FILE__, __LINE__);
    char piece[4096];
    text.size = 0;
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        sample_append(&text, piece, size);
    fclose(file);
    sample_append(&text, "", 1);
    return text.data;
}
