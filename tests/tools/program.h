/* Runs the project's programs as a user would, and reads what they wrote. */
#ifndef TESTS_TOOLS_PROGRAM_H
#define TESTS_TOOLS_PROGRAM_H

#include "support/testing.h"

#include <cjson/cJSON.h>

/* The texts are valid until the next run. */
typedef struct outcome {
    int status;
    const char *output, *messages; /* standard output and standard error */
} outcome;

/* `arguments` starts with the program's path, and ends at the first NULL. The test fails if the
 * program is killed or a sanitizer reports. */
outcome run_program(const char *const *arguments);

#define MARROW(...) run_program((const char *[]){MARROW_PATH, __VA_ARGS__, NULL})

/* Both return the outcome. The first also requires that there is no message. */
#define assert_succeeds(run) check_outcome(run, 0, NULL, __FILE__, __LINE__)
#define assert_exits(run, status, words) check_outcome(run, status, words, __FILE__, __LINE__)
outcome check_outcome(outcome run, int status, const char *words, const char *file, int line);

/* Makes a new scratch folder the current one, which every test program does first. */
void enter_scratch_folder(const char *name);

/* Writes the files into `folder`, and frees them. */
void save_model(const char *folder, sample_files model);
void save_text(const char *name, const char *text);
bool file_exists(const char *path);

/* The caller frees it. */
char *read_text(const char *path);

/* The test fails unless the text is exactly one JSON value. The caller deletes it. */
cJSON *parse_json(const char *text);
cJSON *read_json(const char *path);

/* The test fails if the key is missing, or is of another type. */
const cJSON *member(const cJSON *object, const char *key);
double number_member(const cJSON *object, const char *key);
const char *text_member(const cJSON *object, const char *key);

#endif
