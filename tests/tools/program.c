#include "program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static int spawn_and_wait(const char *const *arguments)
{
    /* pixel/canvas.c has the reason for the first. */
    setenv("LSAN_OPTIONS",
           "intercept_tls_get_addr=0:print_suppressions=0:suppressions='" SUPPRESSIONS_PATH "'",
           true);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int mode = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout.txt", mode, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr.txt", mode, 0666);
    pid_t child;
    int status;
    int failure = posix_spawn(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE(!failure && waitpid(child, &status, 0) == child);
    return status;
}

outcome run_program(const char *const *arguments)
{
    static char *output, *messages;
    int status = spawn_and_wait(arguments);
    free(output);
    free(messages);
    output = messages = NULL;
    output = read_text("stdout.txt");
    messages = read_text("stderr.txt");

    /* A sanitizer exits with 1, as bad input does, so only its report tells them apart. */
    if (!WIFEXITED(status) || strstr(messages, "Sanitizer") || strstr(messages, "runtime error:")) {
        fputs(messages, stderr);
        test_stop("the program crashed", __FILE__, __LINE__);
    }
    return (outcome){WEXITSTATUS(status), output, messages};
}

outcome check_outcome(outcome run, int status, const char *words, const char *file, int line)
{
    if (run.status != status || (!words && *run.messages)) {
        fprintf(stderr, "It exited with %d, and said: %s\n", run.status, run.messages);
        test_stop("the program ended otherwise", file, line);
    }
    if (words)
        test_check_contains(run.messages, words, file, line);
    return run;
}

void enter_scratch_folder(const char *name)
{
    REQUIRE(chdir(test_scratch_folder(name)) == 0);
}

void save_model(const char *folder, sample_files model)
{
    for (size_t i = 0; i < model.count; i++)
        test_write_file(folder, model.files[i].name, model.files[i].data, model.files[i].size);
    sample_files_free(&model);
}

void save_text(const char *name, const char *text)
{
    test_write_file(".", name, text, strlen(text));
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *read_text(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        test_stop(path, __FILE__, __LINE__);
    size_t size = (size_t)status.st_size;
    char *text = calloc(size + 1, 1);
    REQUIRE(text && fread(text, 1, size, file) == size);
    fclose(file);
    return text;
}

cJSON *parse_json(const char *text)
{
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    REQUIRE(json);
    return json;
}

cJSON *read_json(const char *path)
{
    char *text = read_text(path);
    cJSON *json = parse_json(text);
    free(text);
    return json;
}

const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!found)
        test_stop(key, __FILE__, __LINE__);
    return found;
}

double number_member(const cJSON *object, const char *key)
{
    REQUIRE(cJSON_IsNumber(member(object, key)));
    return member(object, key)->valuedouble;
}

const char *text_member(const cJSON *object, const char *key)
{
    REQUIRE(cJSON_IsString(member(object, key)));
    return member(object, key)->valuestring;
}
