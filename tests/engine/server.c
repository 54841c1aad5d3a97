/* The server module under a real Metamod, from the owner's two files to the players' pictures. */
#include "harness/comparison.h"
#include "harness/game.h"

#include <buffer.h>
#include <marrow/mdl_format.h>
#include <samples.h>

#include <stb_image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RULES "addons/marrow/rules.json"
#define PRESET "materials/gold.mat"

/* A part of a picture, in hundredths of its size. */
typedef struct region {
    int left, top, right, bottom;
} region;

static const region in_hand = {62, 62, 100, 100}, in_other_hand = {40, 28, 75, 55},
                    on_ground = {0, 58, 45, 95};

/* Writes a generated model under a name of the SDK's, with its root moved and turned. */
static void write_model(const char *name, sample_files model, mrw_vec3 shift, float yaw)
{
    sample_buffer file = {0};
    sample_append(&file, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
    const mrw_mdl_header *header = file.data;
    mrw_mdl_bone *root = (mrw_mdl_bone *)((char *)file.data + header->bones.offset);
    const float pose[] = {shift.x, shift.y, shift.z, 0, 0, yaw};
    for (size_t i = 0; i < COUNT_OF(pose); i++)
        root->defaults[i] += pose[i];
    test_write_file(GAME_FOLDER "/models", name, file.data, file.size);
    free(file.data);
}

static void write_models(void)
{
    write_model("v_9mmAR.mdl", sample_weapon(0), (mrw_vec3){20, -11, -12}, 0.15f);
    write_model("p_9mmAR.mdl", sample_weapon(0), (mrw_vec3){0}, 0);
    write_model("w_9mmAR.mdl", sample_weapon(0), (mrw_vec3){0, 0, 4}, 1.3f);
    write_model("player.mdl", sample_player(1), (mrw_vec3){0, 0, -36}, 2.9f);
}

/* The steps of the server owner's guide, with the files that are shipped. */
static void install_module(void)
{
    game_write_text(RULES, engine_read_file(SAMPLE_FOLDER "/game/" RULES));
    game_write_text(PRESET, engine_read_file(SAMPLE_FOLDER "/game/" PRESET));
    game_write_text("addons/metamod/plugins.ini", "linux addons/marrow/marrow-server.so\n");
    REQUIRE(symlink(MODULE_PATH, GAME_FOLDER "/addons/marrow/marrow-server.so") == 0);
}

static int count_gold(const char *path, region part)
{
    int width, height, count = 0;
    mrw_rgb *pixels = (mrw_rgb *)stbi_load(path, &width, &height, NULL, 3);
    REQUIRE(pixels);
    for (int y = part.top * height / 100; y < part.bottom * height / 100; y++) {
        for (int x = part.left * width / 100; x < part.right * width / 100; x++) {
            const mrw_rgb pixel = pixels[y * width + x];
            count += pixel.r > pixel.b + 80 && pixel.g > pixel.b + 40 && pixel.g > pixel.r / 2;
        }
    }
    stbi_image_free(pixels);
    return count;
}

/* A wear of 0.3 takes about that much of the gold. */
static void assert_gold_and_worn(const char *place, region part)
{
    const int plain = count_gold("plain.png", part), worn = count_gold("gold.png", part),
              unworn = count_gold("unworn.png", part);
    print_message("gold pixels %s: %d plain, %d worn, %d unworn\n", place, plain, worn, unworn);
    assert_true(worn > 2 * plain + 200);
    assert_in_range(100 * worn / unworn, 50, 90);
}

/* Each player starts with a rifle, and looks down at another. */
static void lay_out_map(void)
{
    map_entity("\"classname\" \"info_player_deathmatch\" \"origin\" \"-160 0 37\" "
               "\"angles\" \"20 0 0\"");
    map_entity("\"classname\" \"weapon_9mmAR\" \"origin\" \"0 48 40\"");
    map_entity("\"classname\" \"game_player_equip\" \"weapon_9mmAR\" \"1\"");
}

/* A client has the game and the maps, but nothing of the owner's. */
static void prepare_client(const char *name)
{
    engine_enter_new_game(name);
    write_models();
    script("fps_max 30; name %s; rcon_password test; connect 127.0.0.1", name);
    script("frames 10");
}

static int start_stock_client(void)
{
    prepare_client("stock");
    script("ent_fire 1 set origin \"10 -14 37\"");
    script("frames 10");
    script("shot joined");
    script("await ../player/gold.png");
    script("shot watching");
    script("await ../player/unworn.png");
    script("echo this client now lies; setinfo _marrow 1");
    script("frames 30");
    const int process = engine_start((engine_options){.without_plugin = true, .port = "27016"});
    /* Two clients that start in the same second draw the same id, and count as one. */
    for (int second = 0; second < 150 && access("joined.png", F_OK) != 0; second++)
        sleep(1);
    sleep(1);
    REQUIRE(chdir("..") == 0);
    return process;
}

/* The engine reports each message that nothing hooks, and the first must come after the lie. */
static void check_stock_client(int process)
{
    REQUIRE(chdir("stock") == 0);
    const char *output = engine_finish(process), *lie = strstr(output, "this client now lies");
    assert_true(lie && strstr(output, "No pfn mrw_") > lie && strstr(output, "No pfn ncl_") > lie);
    assert_true(count_gold("watching.png", in_hand) < 1000);
    REQUIRE(chdir("..") == 0);
}

static void let_player_join(void)
{
    game_write_text("unworn.json",
                    "{\"rules\": [{\"model\": \"*_9mmAR.mdl\", \"preset\": \"" PRESET "\"}]}");
    prepare_client("player");
    script("ent_fire 2 set origin \"-70 0 37\"");
    script("frames 40");
    script("rcon marrow_list");
    script("r_studio_materials 0");
    script("shot plain");
    script("r_studio_materials 1");
    script("shot gold");
    script("await ../stock/watching.png");
    script("move ../" GAME_FOLDER "/unworn.json ../" GAME_FOLDER "/" RULES);
    script("rcon marrow_reload");
    script("frames 20");
    script("shot unworn");
    const char *output = engine_run((engine_options){.port = "27017"});
    assert_int_equal(engine_gl_errors(output), 0);
    assert_contains(output, "player 1, without the plugin");
    assert_contains(output, "player 2, with the plugin");
    assert_gold_and_worn("in his hand", in_hand);
    assert_gold_and_worn("in another's", in_other_hand);
    assert_gold_and_worn("on the ground", on_ground);
    REQUIRE(chdir("..") == 0);
}

/* In a game of his own, under the same module and the same rule. */
static void let_artist_wear_the_rifle(void)
{
    static const region beside_preview = {82, 62, 100, 100};
    game_write_text(RULES, engine_read_file(SAMPLE_FOLDER "/game/" RULES));
    script("map room");
    script("give weapon_9mmAR");
    script("frames 30");
    script("r_mat_panel");
    script("frames 3");
    click_at(560, 150);
    script("r_mat_state");
    point_at(154, 430);
    script("shot clicked");
    script("input mousedown 1");
    script("input mousemove_relative 20 0");
    script("input mousemove_relative 20 0");
    script("input mouseup 1");
    click_at(193, 66);
    script("shot saved");
    const char *output = engine_run((engine_options){.takes_input = true});
    assert_int_equal(engine_gl_errors(output), 0);
    assert_contains(output, "selected=weapon.bmp program=weapon_finish from=binding");
    const int before = count_gold("clicked.png", beside_preview);
    assert_true(before > 1000);
    assert_in_range(100 * count_gold("saved.png", beside_preview) / before, 20, 80);
    const char *wear = strstr(engine_read_file(GAME_FOLDER "/models/v_9mmAR.mat"), "\"uWear\": ");
    REQUIRE(wear);
    assert_in_range((int)(100 * strtod(strchr(wear, ' '), NULL)), 45, 70);
}

TEST(an_owner_writes_a_rule_a_player_sees_three_gold_rifles_and_an_artist_wears_one)
{
    lay_out_map();
    script("maxplayers 2; sv_lan 1; sv_enttools_enable 1; rcon_password test; map room");
    const int server = engine_start_server(), stock = start_stock_client();
    let_player_join();
    check_stock_client(stock);
    assert_contains(engine_stop_server(server), RULES ": rules: 1, files to download: 1");
    if (HAS_PANEL)
        let_artist_wear_the_rifle();
}

static void look(const char *name)
{
    script("frames 40");
    script("shot %s", name);
}

TEST(a_rule_for_a_class_follows_a_rifle_into_the_hand_a_weaponbox_and_the_next_map)
{
    game_write_text(RULES,
                    "{\"rules\": [{\"class\": \"weapon_9mmAR\", \"preset\": \"" PRESET "\"}]}");
    write_model("w_weaponbox.mdl", sample_weapon(0), (mrw_vec3){0, 0, 4}, 1.3f);
    write_model("v_crowbar.mdl", sample_weapon(1), (mrw_vec3){20, -11, -12}, 0.15f);
    lay_out_map();
    script("fps_max 60; maxplayers 2; deathmatch 1");
    script("map room");
    look("carried");
    script("give weapon_crowbar");
    script("frames 20");
    script("drop weapon_9mmAR");
    look("dropped");
    script("marrow_list");
    script("changelevel other");
    look("next_map");
    const char *output = run_without_gl_error();
    assert_contains(output, "is drawn as entity");
    const int carried = count_gold("carried.png", in_hand);
    assert_true(carried > 10000 && count_gold("next_map.png", in_hand) > 10000);
    /* The crowbar's texture has the same name as the rifle's. */
    assert_true(count_gold("dropped.png", in_hand) < carried / 10);
    assert_true(count_gold("dropped.png", (region){42, 30, 58, 62}) > 100);
}

#define AMXX GAME_FOLDER "/addons/amxmodx"

/* The guide's steps, and the example with Half-Life's rifle for Counter-Strike's. */
static void install_under_amxx(const char *amxx)
{
    game_write_text(RULES, "{}");
    game_write_text("addons/metamod/plugins.ini", "linux addons/amxmodx/dlls/amxmodx_mm_i386.so\n");
    game_write_text("addons/amxmodx/configs/modules.ini", "marrow\n");
    game_write_text("addons/amxmodx/configs/plugins.ini", "worn_gold.amxx\n");
    REQUIRE(mkdir(AMXX "/modules", 0777) == 0 && mkdir(AMXX "/plugins", 0777) == 0);
    game_link_files(amxx, "{dlls,data}", AMXX);
    game_link_files(amxx, "modules/*", AMXX "/modules");
    REQUIRE(symlink(MODULE_PATH, AMXX "/modules/marrow_amxx_i386.so") == 0);
    REQUIRE(system("sed s/weapon_ak47/weapon_9mmAR/ '" SAMPLE_FOLDER "/scripting/worn_gold.sma' "
                   ">worn_gold.sma && here=$PWD && cd \"$AMXX_DIR/scripting\" && ./amxxpc "
                   "\"$here/worn_gold.sma\" -E '-i" SAMPLE_FOLDER "/scripting' "
                   "\"-o$here/" AMXX "/plugins/worn_gold.amxx\"") == 0);
}

TEST(the_example_script_makes_rifles_gold_and_wears_the_one_that_is_fired)
{
    const char *amxx = getenv("AMXX_DIR");
    if (sizeof(void *) != 4 || !amxx || !*amxx)
        skip();
    install_under_amxx(amxx);
    lay_out_map();
    script("fps_max 60; maxplayers 2; deathmatch 1");
    script("map room");
    look("new");
    script("+attack");
    script("frames 500");
    script("-attack");
    look("fired");
    script("marrow_list");
    const char *output = run_without_gl_error();
    assert_contains(output, "uWear = 0.");
    const int before = count_gold("new.png", in_hand);
    REQUIRE(before > 10000);
    assert_true(count_gold("new.png", (region){25, 42, 45, 58}) > 100); /* the map's own rifle */
    assert_in_range(100 * count_gold("fired.png", in_hand) / before, 5, 85);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const char *variable = getenv("METAMOD_LIBRARY");
    if (!variable || !*variable)
        test_skip_program("METAMOD_LIBRARY is not set");
    char *metamod = realpath(variable, NULL);
    if (!metamod) {
        perror(variable);
        return EXIT_FAILURE;
    }
    engine_prepare("engine_server");
    write_models();
    game_install_metamod(metamod);
    free(metamod);
    install_module();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_owner_writes_a_rule_a_player_sees_three_gold_rifles_and_an_artist_wears_one),
        cmocka_unit_test(
            a_rule_for_a_class_follows_a_rifle_into_the_hand_a_weaponbox_and_the_next_map),
        cmocka_unit_test(the_example_script_makes_rifles_gold_and_wears_the_one_that_is_fired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
