/* A save that the system thwarts, and the file that it replaces. */
#include "session.h"

#include "core/io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OLD ON_SLIDE(FINISH("'uWear': 0.25"))
#define NEW ON_SLIDE(FINISH("'uWear': 0.5"))
#define NOBODY 65534

typedef enum step {
    NO_STEP,
    OPEN,
    WRITE,
    FLUSH,
    CLOSE,
    RENAME
} step;

static struct sabotage {
    step step;
    int cause; /* an errno, or 0 to be killed */
    int file, writes;
    const char *theirs; /* what another program saves during the flush */
} sabotage;

static bool fails(step reached)
{
    if (reached != sabotage.step)
        return false;
    if (sabotage.cause == 0)
        raise(SIGKILL);
    errno = sabotage.cause;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(int, open64, (const char *path, int flags, mode_t mode))
{
    if (!(flags & O_CREAT))
        return __real_open64(path, flags, 0);
    sabotage.writes = 0;
    return sabotage.file = fails(OPEN) ? -1 : __real_open64(path, flags, mode);
}

/* Every save here gets a short write and an interrupted one, and so fails with half a file. */
WRAP(ssize_t, write, (int file, const void *bytes, size_t size))
{
    if (file != sabotage.file)
        return __real_write(file, bytes, size);
    errno = EINTR;
    if (++sabotage.writes == 2 || (sabotage.writes > 2 && fails(WRITE)))
        return -1;
    return __real_write(file, bytes, sabotage.writes == 1 ? size / 2 : size);
}

WRAP(int, fsync, (int file))
{
    if (sabotage.theirs)
        put_text(V_GUN_DOCUMENT, sabotage.theirs);
    return fails(FLUSH) ? -1 : __real_fsync(file);
}

WRAP(int, close, (int file))
{
    int result = __real_close(file);
    if (file != sabotage.file)
        return result;
    sabotage.file = -1;
    return fails(CLOSE) ? -1 : result;
}

WRAP(int, rename, (const char *from, const char *to))
{
    return fails(RENAME) ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void begin_and_change(void)
{
    begin_with(OLD);
    SET("uWear", 0.5f);
}

static void assert_nothing_lost(void)
{
    assert_file(V_GUN_DOCUMENT, OLD);
    assert_int_equal(count_files("models"), 2);
    assert_true(session.state->dirty && drawn(SLIDE, "uWear") == 0.5f);
}

static void assert_saves(void)
{
    assert_ok(SAVE());
    assert_file(V_GUN_DOCUMENT, NEW);
}

SESSION_TEST(a_failure_at_any_step_leaves_the_old_document_and_no_other_file)
{
    static const char *const names[] = {"",         "creating", "writing",
                                        "flushing", "closing",  "replacing"};
    static const int causes[] = {EIO, ENOSPC, EROFS};
    for (step failing = OPEN; failing <= RENAME; failing++) {
        for (size_t i = 0; i < COUNT_OF(causes); i++) {
            begin_and_change();
            sabotage = (struct sabotage){failing, causes[i], -1, 0, NULL};
            assert_fails(SAVE(), MRW_ERROR_UNWRITABLE, names[failing]);
            sabotage.step = NO_STEP;
            assert_contains(test_error.message, V_GUN_DOCUMENT);
            assert_contains(test_error.message, strerror(causes[i]));
            assert_nothing_lost();
        }
    }
    assert_saves();
}

SESSION_TEST(a_process_killed_at_any_step_leaves_the_old_document)
{
    begin_and_change();
    for (step last = OPEN; last <= RENAME; last++) {
        pid_t child = fork();
        if (child == 0) {
            sabotage.step = last;
            sabotage.cause = 0;
            _exit(SAVE());
        }
        int status = 0;
        REQUIRE(waitpid(child, &status, 0) == child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_file(V_GUN_DOCUMENT, OLD);
    }
    /* Neither their files nor their locks are in the way. */
    assert_int_equal(count_files("models"), 2 + RENAME - OPEN);
    assert_saves();
}

/* The kernel itself runs out of room here, part of the way through the file. */
SESSION_TEST(a_disk_that_fills_leaves_the_old_document)
{
    begin_and_change();
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){60, usual.rlim_max}) == 0);
    bool saved = SAVE();
    REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    assert_false(saved);
    assert_contains(test_error.message, "writing failed");
    assert_nothing_lost();
}

/* No permission stops root. */
static bool save_as_a_user(void)
{
    bool is_root = geteuid() == 0;
    if (is_root && seteuid(NOBODY) != 0)
        skip();
    bool saved = SAVE();
    REQUIRE(!is_root || seteuid(0) == 0);
    return saved;
}

SESSION_TEST(permissions_are_respected)
{
    static const struct {
        mode_t folder, file;
        mrw_code code;
        const char *words;
    } cases[] = {
        {0555, 0666, MRW_ERROR_UNWRITABLE, "in its folder failed: Permission denied"},
        {0777, 0444, MRW_ERROR_UNWRITABLE, "it is read-only"},
        {0777, 0222, MRW_ERROR_UNREADABLE, "Permission denied"},
    };
    begin_and_change();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        REQUIRE(!chmod(".", 0755) && !chmod(V_GUN_DOCUMENT, cases[i].file) &&
                !chmod("models", cases[i].folder));
        bool saved = save_as_a_user();
        REQUIRE(!chmod("models", 0755) && !chmod(V_GUN_DOCUMENT, 0644));
        test_check_failure(saved, cases[i].code, cases[i].words, __FILE__, __LINE__);
        assert_nothing_lost();
    }
}

SESSION_TEST(a_link_is_followed_and_the_file_keeps_its_mode_and_owner)
{
    put_text("shared/gun.mat", OLD);
    uid_t owner = chown("shared/gun.mat", NOBODY, NOBODY) == 0 ? NOBODY : geteuid();
    REQUIRE(!chmod("shared/gun.mat", 0660) && !symlink("../shared/gun.mat", V_GUN_DOCUMENT));
    begin_and_change();
    assert_saves();
    struct stat status;
    assert_true(lstat(V_GUN_DOCUMENT, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("shared/gun.mat", &status) == 0 && (status.st_mode & 0777) == 0660);
    assert_int_equal(status.st_uid, owner);

    SET("uWear", 1);
    put_text("shared/gun.mat", NULL);
    assert_fails(SAVE(), MRW_ERROR_UNWRITABLE, "a link that cannot be followed");
    assert_int_equal(count_files("shared"), 0);
}

SESSION_TEST(a_new_document_follows_the_umask_and_replaces_no_folder)
{
    begin_with(NULL);
    PROGRAM("studio");
    REQUIRE(mkdir(V_GUN_DOCUMENT, 0777) == 0);
    assert_fails(SAVE(), MRW_ERROR_UNREADABLE, "a folder or a device");
    REQUIRE(rmdir(V_GUN_DOCUMENT) == 0);
    mode_t usual = umask(027);
    assert_ok(SAVE());
    umask(usual);
    struct stat status;
    assert_true(stat(V_GUN_DOCUMENT, &status) == 0 && (status.st_mode & 0777) == 0640);
}

SESSION_TEST(saves_that_run_at_once_lose_none_of_each_others_changes)
{
    static const char *const names[] = {"uWear",     "uNoise",      "uDissolve", "uLayerMix",
                                        "uSpecular", "uGlowRadius", "uGloss",    "uReflectivity"};
    begin_with(OLD);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (fork() == 0)
            _exit(!(mrw_edit_set_scalar(session.edit, names[i], 1, NULL) && SAVE()));
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    assert_ok(mrw_edit_reload(session.edit, &test_error));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(drawn(SLIDE, names[i]) == 1);
}

static bool edit_everything(void)
{
    mrw_error *error = &test_error;
    mrw_edit *edit =
        mrw_edit_create(session.host.renderer, &(mrw_edit_desc){.model = session.model}, error);
    bool done = edit && mrw_edit_select(edit, (uint32_t[]){SLIDE, GRIP}, 2, error) &&
                mrw_edit_set_program(edit, "weapon_finish", error) &&
                mrw_edit_set_image(edit, "uPattern", "a.png", error) &&
                mrw_edit_print(edit, MRW_EDIT_AS_DOCUMENT, error);
    put_text(V_GUN_DOCUMENT, NEW);
    done = done && mrw_edit_save(edit, NULL, error);
    mrw_edit_destroy(edit);
    return done;
}

SESSION_TEST(running_out_of_memory_anywhere_loses_and_leaks_nothing)
{
    begin_with(OLD);
    for (size_t spared = 1;; spared++) {
        put_text(V_GUN_DOCUMENT, OLD);
        session.host.memory.failing_allocation = session.host.memory.allocations + spared;
        if (!edit_everything()) {
            assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
            assert_file(V_GUN_DOCUMENT, NEW);
            continue;
        }
        assert_contains(text_of(V_GUN_DOCUMENT), game_json("'uWear': 0.5, 'uPattern'"));
        if (session.host.memory.allocations < session.host.memory.failing_allocation)
            break;
    }
    assert_int_equal(count_files("models"), 2);
}

SESSION_TEST(a_reload_without_memory_merges_all_of_the_history_or_none)
{
    bool reloaded = false;
    for (size_t spared = 1; !reloaded; spared++) {
        begin_with(ON_SLIDE(FINISH("'uGloss': 5")));
        SET("uWear", 0.25f);
        SET("uWear", 0.5f);
        put_text(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uGloss': 7")));
        session.host.memory.failing_allocation = session.host.memory.allocations + spared;
        reloaded = mrw_edit_reload(session.edit, NULL);
        session.host.memory.failing_allocation = 0;
        float gloss = value_of("uGloss").first.numbers[0];
        assert_true(gloss == 7 || (gloss == 5 && !reloaded));
        while (mrw_edit_undo(session.edit))
            assert_true(value_of("uGloss").first.numbers[0] == gloss);
    }
}

SESSION_TEST(what_another_program_writes_during_a_save_is_kept)
{
    begin_and_change();
    sabotage = (struct sabotage){.theirs = ON_SLIDE(FINISH("'uWear': 0.25, 'uGloss': 7"))};
    assert_fails(SAVE(), MRW_ERROR_UNWRITABLE, "another program changed it");
    assert_file(V_GUN_DOCUMENT, sabotage.theirs);
    sabotage.theirs = NULL;
    assert_ok(SAVE());
    assert_file(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uWear': 0.5, 'uGloss': 7")));
}

SESSION_TEST(an_opened_destination_is_flushed_whatever_its_memory_held)
{
    mrw_destination target = {.skips_flush = true};
    assert_ok(mrw_destination_open(&target, &session.host.renderer->files, "a.png", &test_error));
    sabotage = (struct sabotage){.step = FLUSH, .cause = EIO};
    assert_fails(mrw_destination_replace(&target, "map", 3, &test_error), MRW_ERROR_UNWRITABLE,
                 "flushing failed");
    sabotage.step = NO_STEP;
    mrw_destination_close(&target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_at_any_step_leaves_the_old_document_and_no_other_file),
        cmocka_unit_test(a_process_killed_at_any_step_leaves_the_old_document),
        cmocka_unit_test(a_disk_that_fills_leaves_the_old_document),
        cmocka_unit_test(permissions_are_respected),
        cmocka_unit_test(a_link_is_followed_and_the_file_keeps_its_mode_and_owner),
        cmocka_unit_test(a_new_document_follows_the_umask_and_replaces_no_folder),
        cmocka_unit_test(saves_that_run_at_once_lose_none_of_each_others_changes),
        cmocka_unit_test(running_out_of_memory_anywhere_loses_and_leaks_nothing),
        cmocka_unit_test(a_reload_without_memory_merges_all_of_the_history_or_none),
        cmocka_unit_test(what_another_program_writes_during_a_save_is_kept),
        cmocka_unit_test(an_opened_destination_is_flushed_whatever_its_memory_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
