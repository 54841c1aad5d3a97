/* cmocka, the public API, and the few helpers that every test uses. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <marrow/marrow.h>
#include <mdl_writer.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Defines a test. Those that need cmocka's state spell out their own signature. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* cmocka's own assertions do not tell the static analyser that a failure ends the test. */
#define REQUIRE(condition) ((condition) ? (void)0 : test_stop(#condition, __FILE__, __LINE__))
_Noreturn void test_stop(const char *message, const char *file, int line);

/* Pass `&test_error` to a call inside these. A failure prints Marrow's own message. */
extern mrw_error test_error;
#define assert_ok(call) ((call) ? (void)0 : test_stop(test_error.message, __FILE__, __LINE__))
#define assert_fails(call, code, words)                                                            \
    (test_error = (mrw_error){0}, test_check_failure(call, code, words, __FILE__, __LINE__))
void test_check_failure(bool succeeded, mrw_code code, const char *words, const char *file,
                        int line);

#define assert_contains(text, words) test_check_contains(text, words, __FILE__, __LINE__)
void test_check_contains(const char *text, const char *words, const char *file, int line);

/* What a test_allocator has done. The test owns it, and starts it zeroed. */
typedef struct test_memory {
    size_t allocations, live_blocks, live_bytes;
    size_t failing_allocation; /* the value of `allocations` at which one fails; 0 for never */
} test_memory;

mrw_allocator test_allocator(test_memory *memory);

/* The same numbers on every system. Any seed will do. The high bits are the most random. */
uint32_t test_random(uint32_t *seed);
uint32_t test_random_below(uint32_t *seed, size_t limit);
double test_random_between(uint32_t *seed, double low, double high);

/* Loads the files and frees them. The test fails if they do not load. */
mrw_model_id test_load_files(mrw_renderer *renderer, sample_files files);

/* Ends a test program so that CTest reports it as skipped. Call it from main. */
_Noreturn void test_skip_program(const char *reason);

/* The folder that holds models/ and reference/. Without one, the program is skipped. */
const char *test_data_folder(void);

/* A new, empty folder in the build tree, under a name that no other test program uses. The path is
 * absolute, and valid until the next call. */
const char *test_scratch_folder(const char *name);

/* Writes folder/name, creating the folders on the way. */
void test_write_file(const char *folder, const char *name, const void *data, size_t size);

/* While it is full, no file of this process can pass 16 bytes. */
void test_set_disk_full(bool full);

#endif
