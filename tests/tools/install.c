/* `marrow install` and `marrow uninstall`, on clients that are a header and a word. */
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INSTALL(...) MARROW("install", "--game", "valve", __VA_ARGS__)
#define UNINSTALL() MARROW("uninstall", "--game", "valve")
#define IN_FOLDER "set -e; cd valve/cl_dlls; "

static void put_library(const char *path, int bits, const char *word)
{
    char bytes[128] = "\177ELF";
    bytes[4] = bits == 64 ? 2 : 1;
    bytes[18] = bits == 64 ? 0x3E : 3;
    if (bits == 0) {
        memcpy(bytes, "MZ", sizeof "MZ");
        bytes[60] = 64;
        memcpy(bytes + 64, "PE\0\0\x4C\1", 7);
    }
    snprintf(bytes + 80, 48, "%s", word);
    test_write_file(".", path, bytes, sizeof bytes);
}

static const char *shell(const char *line)
{
    return assert_succeeds(run_program((const char *[]){"/bin/sh", "-c", line, NULL})).output;
}

/* Each name, with its kind, mode, time and contents. */
static char *describe_folder(void)
{
    return strdup(shell("cd valve/cl_dlls; find . -mindepth 1 -printf '%p %y %m %T@ %l\\n' | sort; "
                        "find . -type f | sort | xargs cksum"));
}

static void assert_folder_is(char *expected)
{
    char *now = describe_folder();
    assert_string_equal(now, expected);
    free(now);
    free(expected);
}

static int set_up(void **state)
{
    (void)state;
    enter_scratch_folder("tools-install");
    put_library("plugin64", 64, "MarrowProxy");
    put_library("plugin32", 32, "MarrowProxy");
    put_library("plugin.dll", 0, "MarrowProxy");
    put_library("game", 64, "first");
    put_library("valve/cl_dlls/client_amd64.so", 64, "first");
    return 0;
}

TEST(installing_twice_keeps_the_client_and_uninstalling_restores_the_folder)
{
    shell("chmod 750 valve/cl_dlls/*; touch -d 2001-01-01 valve/cl_dlls/*");
    char *before = describe_folder();
    for (int i = 0; i < 2; i++) {
        assert_contains(assert_succeeds(INSTALL(NULL)).output, "Marrow is installed");
        shell(IN_FOLDER "cmp client_amd64.so '" PLUGIN_PATH "'; cmp client_orig.so ../../game");
    }
    assert_succeeds(INSTALL("--plugin", "plugin64"));
    shell(IN_FOLDER "cmp client_amd64.so ../../plugin64; cmp client_orig.so ../../game");
    assert_contains(assert_succeeds(UNINSTALL()).output, "own client is back");
    assert_contains(assert_succeeds(UNINSTALL()).output, "Marrow is not there");
    assert_folder_is(before);
}

TEST(each_client_gets_the_build_that_its_contents_need)
{
    put_library("valve/cl_dlls/client.so", 32, "linux");
    put_library("valve/cl_dlls/Client.DLL", 0, "windows");
    char *before = describe_folder();
    assert_exits(INSTALL("--plugin", "plugin32"), 0, "it needs the plugin for 64-bit Linux");
    assert_exits(INSTALL("--plugin", "plugin64"), 0, "it needs the plugin for 32-bit Windows");
    assert_exits(INSTALL("--plugin", "plugin.dll"), 0, "passed over");
    shell(IN_FOLDER
          "cmp client.so ../../plugin32; cmp client_amd64.so ../../plugin64; cmp Client.DLL "
          "../../plugin.dll; cmp client_orig_64.so ../../game; grep -q linux client_orig.so && "
          "grep -q windows client_orig.dll");
    assert_succeeds(UNINSTALL());
    assert_folder_is(before);
}

TEST(after_an_update_of_the_game_its_new_client_is_the_one_that_stays)
{
    for (int reinstalls = 0; reinstalls < 2; reinstalls++) {
        assert_succeeds(INSTALL("--plugin", "plugin64"));
        put_library("valve/cl_dlls/client_amd64.so", 64, reinstalls ? "third" : "second");
        shell("cp valve/cl_dlls/client_amd64.so game");
        if (reinstalls)
            assert_succeeds(INSTALL("--plugin", "plugin64"));
        assert_succeeds(UNINSTALL());
        assert_string_equal(shell(IN_FOLDER "cmp client_amd64.so ../../game; ls -A"),
                            "client_amd64.so\n");
    }
}

/* What a killed run leaves after each of its steps, and then an installation by hand. */
TEST(either_verb_finishes_what_was_interrupted)
{
    static const char *const states[] = {
        IN_FOLDER "touch .marrow-1234abcd.tmp .marrow-staged.tmp",
        IN_FOLDER "touch .marrow-staged.tmp client_amd64.so.marrow",
        IN_FOLDER "touch client_amd64.so.marrow; ln client_amd64.so client_orig.so",
        IN_FOLDER "mv client_amd64.so client_orig.so",
        IN_FOLDER "mv client_amd64.so client_orig.so; cp ../../plugin64 client_amd64.so",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(states); i++) {
        char *before = describe_folder();
        shell(states[i / 2]);
        if (i % 2) {
            assert_succeeds(INSTALL("--plugin", "plugin64"));
            shell(IN_FOLDER "cmp client_amd64.so ../../plugin64; cmp client_orig.so ../../game");
        }
        assert_succeeds(UNINSTALL());
        assert_folder_is(before);
    }
}

TEST(a_linked_client_and_somebodys_own_backup_come_back)
{
    shell(IN_FOLDER "ln -sf ../../game client_amd64.so; echo mine >client_orig.so");
    char *before = describe_folder();
    assert_succeeds(UNINSTALL());
    assert_succeeds(INSTALL("--plugin", "plugin64"));
    shell("grep -q first game");
    assert_succeeds(UNINSTALL());
    assert_folder_is(before);
}

TEST(what_cannot_be_done_changes_nothing_and_says_why)
{
    static const char *const cases[][2] = {{"MarrowProxy", "have the game verify its files"},
                                           {"client_orig.so", "is another plugin"},
                                           {"first", "it needs the plugin for 64-bit Linux"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_library("valve/cl_dlls/client_amd64.so", 64, cases[i][0]);
        char *before = describe_folder();
        assert_exits(INSTALL("--plugin", i < 2 ? "plugin64" : "game"), 1, cases[i][1]);
        assert_folder_is(before);
    }
    char *before = describe_folder();
    const char *const full[] = {"/bin/sh", "-c", "ulimit -f 1; \"$0\" install --game valve",
                                MARROW_PATH, NULL};
    assert_exits(run_program(full), 1, "it cannot be written");
    assert_folder_is(before);
    assert_exits(MARROW("install", "--game", "."), 1, "--game takes a mod's folder");
    assert_exits(MARROW("install"), 2, "say which game");
}

#define IN_METAHOOK "set -e; cd valve/metahook; "
#define LIST "valve/metahook/configs/plugins.lst"
#define INSTALL_IN_METAHOOK() INSTALL("--plugin", "built/Marrow.dll")

/* Somebody's real StandaloneView is there too. */
static void put_metahook(const char *list)
{
    shell("rm -f valve/cl_dlls/client_amd64.so");
    put_library("valve/cl_dlls/client.dll", 0, "windows");
    put_library("built/Marrow.dll", 0, "METAHOOK_PLUGIN_API MarrowProxy");
    put_library("built/Marrow/StandaloneView.dll", 0, "Marrow.CreateInterface");
    put_library("valve/metahook/plugins/StandaloneView.dll", 0, "real");
    test_write_file(".", LIST, list, strlen(list));
    shell("rm -rf before; cp -a valve before");
}

static void assert_in_metahook(const char *list)
{
    assert_string_equal(shell("cat " LIST), list);
    shell(IN_METAHOOK "cmp plugins/Marrow.dll ../../built/Marrow.dll; diff -r plugins/Marrow "
                      "../../built/Marrow; grep -q real plugins/StandaloneView.dll; "
                      "diff -r ../cl_dlls ../../before/cl_dlls");
}

TEST(metahook_lists_marrow_once_and_last_and_gets_its_list_back)
{
    static const char *const lists[][2] = {
        {"A.dll\r\nB.dll", "A.dll\r\nB.dll\r\nMarrow.dll"},
        {"A.dll\r\n\r\n", "A.dll\r\n\r\nMarrow.dll\r\n"},
        {"A.dll\n;Marrow.dll", "A.dll\n;Marrow.dll\nMarrow.dll"},
        {"A.dll\n", "A.dll\nMarrow.dll\n"},
        {"", "Marrow.dll\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        put_metahook(lists[i][0]);
        for (int repeat = 0; repeat < 2; repeat++) {
            assert_contains(assert_succeeds(INSTALL_IN_METAHOOK()).output, "Marrow is installed");
            assert_in_metahook(lists[i][1]);
        }
        for (int repeat = 0; repeat < 2; repeat++) {
            assert_succeeds(UNINSTALL());
            shell("diff -r before valve");
        }
    }
    put_metahook("marrow.DLL\nRenderer.dll\n");
    assert_exits(INSTALL_IN_METAHOOK(), 0, "lists Renderer.dll");
    assert_in_metahook("Renderer.dll\nMarrow.dll\n");
}

TEST(in_metahook_either_verb_finishes_what_was_interrupted_and_no_proxy_stays)
{
    static const char *const states[] = {
        IN_METAHOOK "mkdir plugins/Marrow; touch plugins/Marrow/.marrow-1234abcd.tmp",
        IN_METAHOOK "cp -r ../../built/Marrow plugins; touch plugins/.marrow-1234abcd.tmp",
        IN_METAHOOK "cp -r ../../built/* plugins; touch configs/.marrow-1234abcd.tmp",
        "'" MARROW_PATH "' install --game valve --plugin plugin.dll; "
        "cmp plugin.dll valve/cl_dlls/client.dll",
    };
    put_metahook("A.dll");
    for (size_t i = 0; i < 2 * COUNT_OF(states); i++) {
        shell(states[i / 2]);
        if (i % 2) {
            assert_succeeds(INSTALL_IN_METAHOOK());
            assert_in_metahook("A.dll\r\nMarrow.dll");
        }
        assert_succeeds(UNINSTALL());
        shell("diff -r before valve");
    }
}

TEST(metahook_needs_no_client_but_both_files_and_their_names)
{
    put_metahook("A.dll");
    shell("rm -r valve/cl_dlls; cp -r built half; rm -r half/Marrow");
    assert_exits(INSTALL("--plugin", "half/Marrow.dll"), 1, "with Marrow/StandaloneView.dll");
    assert_succeeds(INSTALL_IN_METAHOOK());
    assert_succeeds(UNINSTALL());
    put_library("valve/metahook/plugins/Marrow.dll", 0, "another");
    assert_exits(INSTALL_IN_METAHOOK(), 1, "is not Marrow's");
    assert_exits(UNINSTALL(), 1, "is not Marrow's");
    shell("grep -q another valve/metahook/plugins/Marrow.dll && cmp " LIST
          " before/metahook/configs/plugins.lst");
}

#define INSTALL_TEST(name) cmocka_unit_test_setup(name, set_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        INSTALL_TEST(installing_twice_keeps_the_client_and_uninstalling_restores_the_folder),
        INSTALL_TEST(each_client_gets_the_build_that_its_contents_need),
        INSTALL_TEST(after_an_update_of_the_game_its_new_client_is_the_one_that_stays),
        INSTALL_TEST(either_verb_finishes_what_was_interrupted),
        INSTALL_TEST(a_linked_client_and_somebodys_own_backup_come_back),
        INSTALL_TEST(what_cannot_be_done_changes_nothing_and_says_why),
        INSTALL_TEST(metahook_lists_marrow_once_and_last_and_gets_its_list_back),
        INSTALL_TEST(in_metahook_either_verb_finishes_what_was_interrupted_and_no_proxy_stays),
        INSTALL_TEST(metahook_needs_no_client_but_both_files_and_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
