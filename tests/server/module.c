/* The server module, judged by what its clients end up showing. */
#include "host.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RULES "addons/marrow/rules.json"
#define SKINS "materials/skins.mat"
#define RULE(keys) "{\"preset\": \"" SKINS "\", " keys "}"
#define FILE_OF(rules) "{\"rules\": [\n" rules "]}"
#define GOLD_RIFLES                                                                                \
    RULE("\"model\": \"models/?_rifle.mdl\", \"material\": \"gold\", \"values\": {\"uWear\": "     \
         "0.5}")
#define ENTRY(name, texture, params)                                                               \
    "{\"name\": \"" name "\", \"texture\": \"" texture "\", "                                      \
    "\"material\": {\"program\": \"weapon_finish\", \"params\": {" params "}}}"
#define PRESET_OF(entries) "{\"version\": 1, \"materials\": [" entries "]}"

enum {
    ALICE = 1,
    BOB = 2,
    RIFLE = 40,
    BOX = 41
};

/* As "material:wear", with spaces between them. */
static const char *shown(int client, int entity)
{
    static char text[256];
    text[0] = '\0';
    const mrw_renderer *renderer = host.clients[client].renderer;
    const mrw_binding *binding;
    for (uint32_t i = 0; (binding = mrw_get_binding(renderer, (uint32_t)entity, i)); i++) {
        float wear = -1;
        mrw_get_bound_parameter(renderer, (uint32_t)entity, i, "uWear", &wear);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s:%g", i ? " " : "",
                 binding->material, wear);
    }
    return text;
}

#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0, text)
#define CHECK_SHOWS(entity, expected) (host_run(0.3f), CHECK_TEXT(shown(ALICE, entity), expected))
#define CHECK_SAID(words) CHECK(strstr(host.console, words), host.console)
#define CHECK_ANSWER(line, words) (host_type(line), CHECK_SAID(words))
#define CHECK_CALL(...) CHECK(host_call(__VA_ARGS__) == 1, host.console)
#define CHECK_REFUSED(words, ...) (CHECK(host_call(__VA_ARGS__) == 0, words), CHECK_SAID(words))

static void start(const char *rules)
{
    host_write(RULES, rules);
    host_start_map();
    host_join(ALICE, "Alice", "1");
    host_join(BOB, "Bob", "1");
    host_spawn(RIFLE, "weapon_rifle", "models/w_rifle.mdl");
    host_run(0.2f);
}

static void pick_up(int player)
{
    host_set_model(RIFLE, NULL);
    host_set_owner(RIFLE, player);
    host_hold(player, "models/v_rifle.mdl", "models/p_rifle.mdl");
}

static void drop(int player)
{
    host_hold(player, NULL, NULL);
    host_spawn(BOX, "weaponbox", "models/w_rifle.mdl");
    host_set_owner(BOX, player);
    host_set_owner(RIFLE, BOX);
}

static void follow_the_rifle(void)
{
    CHECK_SHOWS(RIFLE, "gold:0.5");
    CHECK_SHOWS(BOB, "");
    pick_up(BOB);
    CHECK_SHOWS(BOB, "gold:0.5");
    CHECK_SHOWS(RIFLE, "");
    drop(BOB);
    CHECK_SHOWS(BOX, "gold:0.5");
    CHECK_SHOWS(BOB, "");
    pick_up(ALICE);
    host_free(BOX, true);
    CHECK_SHOWS(ALICE, "gold:0.5");
    CHECK_SHOWS(BOX, "");
}

static void one_rule_for_a_model_covers_the_ground_the_hand_and_the_box(void)
{
    start(FILE_OF(GOLD_RIFLES));
    follow_the_rifle();
    host_hold(ALICE, "models/v_knife.mdl", "models/p_knife.mdl");
    CHECK_SHOWS(ALICE, "");
}

static void a_rule_for_a_class_follows_the_weapon_and_finds_its_respawn(void)
{
    start(FILE_OF(RULE("\"class\": \"weapon_rifle\", \"material\": \"gold\", "
                       "\"values\": {\"uWear\": 0.5}")));
    follow_the_rifle();
    host_spawn(50, "weapon_rifle", NULL);
    host_run(0.1f);
    host_set_model(50, "models/w_rifle.mdl");
    CHECK_SHOWS(50, "gold:0.5");
}

static void what_a_script_binds_follows_the_weapon_and_beats_a_rule_for_its_holder(void)
{
    start(FILE_OF(RULE("\"model\": \"*_rifle.mdl\", \"material\": \"red\"")));
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    CHECK_CALL("ncl_mat_param_all", "isf", RIFLE, "uWear", 0.5);
    follow_the_rifle();
    CHECK_CALL("ncl_mat_clear", "i", RIFLE);
    CHECK_SHOWS(ALICE, "red:0");
}

static void a_later_rule_wins_and_each_keeps_its_own_values(void)
{
    start(FILE_OF(
        GOLD_RIFLES
        "," RULE("\"player\": \"bob\", \"model\": \"*rifle*\", \"material\": \"red\"") "," RULE(
            "\"auth_id\": \"STEAM_?:1:7\", \"material\": \"w*\", \"values\": {\"uWear\": 1}")));
    pick_up(BOB);
    CHECK_SHOWS(BOB, "red:0.5");
    host.clients[BOB].name = "STEAM_0:1:7";
    host_run(1);
    CHECK_SHOWS(BOB, "gold:0.5");
    host.clients[BOB].name = "Bob";
    host.clients[BOB].auth_id = "STEAM_0:1:7";
    host_run(1);
    CHECK_SHOWS(BOB, "red:0.5 wood:1");
    drop(BOB);
    CHECK_SHOWS(BOX, "red:0.5");
    host_leave(BOB);
    CHECK_SHOWS(BOB, "");
    CHECK_SHOWS(BOX, "gold:0.5");
}

static void a_freed_entity_and_a_player_who_left_pass_nothing_on(void)
{
    start(NULL);
    for (int tells = 0; tells <= 1; tells++) {
        CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
        CHECK_SHOWS(RIFLE, "gold:0");
        host_free(RIFLE, tells);
        host_spawn(RIFLE, "weapon_rifle", "models/w_rifle.mdl");
        CHECK_SHOWS(RIFLE, "");
    }
    CHECK_CALL("ncl_mat_bind", "iss", BOB, SKINS, "gold");
    host_leave(BOB);
    host_join(BOB, "Carol", "1");
    CHECK_SHOWS(BOB, "");
}

static void owners_in_a_circle_settle(void)
{
    start(FILE_OF(RULE("\"class\": \"ring\"")));
    for (int i = 0; i < 3; i++) {
        host_spawn(50 + i, "ring", NULL);
        host_set_owner(50 + i, 50 + (i + 1) % 3);
    }
    host_run(1);
    size_t before = host.clients[ALICE].received;
    host_run(3);
    CHECK(before > 0 && host.clients[ALICE].received == before, "bytes while nothing changes");
}

static void a_new_map_starts_afresh(void)
{
    start(FILE_OF(GOLD_RIFLES));
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "wood");
    host_run(5);
    host_end_map();
    host_leave(BOB);
    CHECK_ANSWER("marrow_list", "needs a running map");
    start(FILE_OF(GOLD_RIFLES));
    CHECK_SHOWS(RIFLE, "gold:0.5");
    CHECK_TEXT(host_downloads(), SKINS " ");
}

static void only_a_client_that_has_announced_itself_is_sent_anything(void)
{
    start(FILE_OF(GOLD_RIFLES));
    host_join(3, "Stock", "");
    host_join(4, "Off", "0");
    host_join(5, "Bot", "1");
    host_make_bot(5);
    pick_up(5);
    CHECK_SHOWS(5, "gold:0.5");
    host_leave(BOB);
    host_join(BOB, "Another stock", "");
    drop(5);
    CHECK_SHOWS(BOX, "gold:0.5");
    for (int client = BOB; client <= 5; client++)
        CHECK(host.clients[client].received == 0, host.clients[client].name);
    host.clients[4].announcement = "1";
    host_run(0.2f);
    CHECK_TEXT(shown(4, BOX), "gold:0.5");
}

static void an_engine_with_no_room_for_messages_is_sent_none(void)
{
    host.has_no_room_for_messages = true;
    start(FILE_OF(GOLD_RIFLES));
    CHECK_SAID("no room for four more user messages");
    CHECK_SHOWS(RIFLE, "");
}

static void check_all_rifles(int client, const char *expected)
{
    for (int entity = RIFLE; entity < HOST_ENTITIES; entity++)
        CHECK_TEXT(shown(client, entity), expected);
}

/* The host itself fails if a buffer overflows. */
static void a_full_server_overflows_nobody_who_joins_stalls_or_sees_a_reload(void)
{
    start(FILE_OF(GOLD_RIFLES));
    for (int entity = RIFLE; entity < HOST_ENTITIES; entity++)
        host_spawn(entity, "weapon_rifle", "models/w_rifle.mdl");
    host_run(1);
    host_join(HOST_CLIENTS, "Last", "1");
    host_run(13);
    check_all_rifles(HOST_CLIENTS, "gold:0.5");
    const host_client *last = &host.clients[HOST_CLIENTS];
    printf("  sent %u bytes, at most %u in a round trip\n", (unsigned)last->received,
           (unsigned)last->most_unacknowledged);
    CHECK(last->received > 30000 && last->most_unacknowledged < 2000, "the joiner's bytes");

    host.clients[BOB].is_stalled = true;
    host_write(RULES, FILE_OF(RULE("\"class\": \"weapon_*\", \"material\": \"red\"")));
    host_type("marrow_reload");
    host_run(10);
    check_all_rifles(ALICE, "red:0");
    host.clients[BOB].is_stalled = false;
    host_run(10);
    check_all_rifles(BOB, "red:0");
}

static void presets_and_the_images_that_are_not_stock_are_offered(void)
{
    static const uint8_t one_pixel[21] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24};
    host_write_bytes("materials/own.tga", one_pixel, sizeof one_pixel);
    host_write(
        "materials/image.mat",
        PRESET_OF(ENTRY("a", "a.bmp", "\"uPattern\": {\"texture\": \"materials/own.tga\"}")));
    host_write("materials/stock.mat",
               PRESET_OF(ENTRY("a", "a.bmp",
                               "\"uWearMap\": {\"texture\": \"materials/masks/wear/even.png\"}")));
    CHECK_CALL("ncl_upload_file", "ss", "materials/image.mat", "materials/image.mat");
    CHECK_REFUSED("same path", "ncl_upload_file", "ss", SKINS, "materials/other.mat");
    CHECK_REFUSED("there is no a.mat", "ncl_upload_file", "ss", "a.mat", "a.mat");
    start("{\"presets\": [\"materials/stock.mat\", \"materials/image.mat\"]}");
    CHECK_TEXT(host_downloads(), "materials/image.mat materials/stock.mat materials/own.tga ");
    CHECK_REFUSED("plugin_precache", "ncl_upload_file", "ss", SKINS, SKINS);
    host_write(RULES, FILE_OF(GOLD_RIFLES));
    CHECK_ANSWER("marrow_reload", SKINS " is not offered for download until");
    host_write("materials/own.tga", "damaged");
    CHECK_ANSWER("marrow_bind 40 materials/image.mat", "materials/own.tga");
    CHECK_SHOWS(RIFLE, "gold:0.5");
}

static void the_way_the_file_was_typed_makes_no_difference(void)
{
    start("\xEF\xBB\xBF{\"RULES\": [\r\n{\"Model\": \"MODELS\\\\W_Rifle.mdl\", \"Preset\": \"" SKINS
          "\",\r\n\"MATERIAL\": \"Gold\", \"Values\": {\"UWEAR\": 5e-1}}]}\r\n");
    CHECK_SHOWS(RIFLE, "gold:0.5");
}

static void a_fault_names_its_line_and_leaves_the_rules_in_force(void)
{
#define ANY "\"class\": \"*\""
    static const char *const cases[][2] = {
        {FILE_OF(GOLD_RIFLES ","), "rules.json:2"},
        {FILE_OF(RULE(ANY ", \"plyer\": \"Bob\"")), "plyer"},
        {FILE_OF(RULE("\"material\": \"red\"")), "say what the rule is for"},
        {FILE_OF("{" ANY "}"), "preset"},
        {FILE_OF("{" ANY ", \"preset\": \"materials/none.mat\"}"), "materials/none.mat"},
        {FILE_OF("{" ANY ", \"preset\": \"materials/v1.2.mat\"}"), "players cannot download"},
        {FILE_OF("{" ANY ", \"preset\": \"materials/bad.mat\"}"), "uWaer"},
        {FILE_OF(RULE(ANY ", \"material\": \"silver\"")), "it has: gold, red, wood"},
        {FILE_OF(RULE(ANY ", \"values\": {\"wear\": 1}")), " uWear"},
        {FILE_OF(RULE(ANY ", \"values\": {\"uWear\": 40}")), "from 0 to 1"},
        {FILE_OF(RULE(ANY ", \"values\": {\"uWear\": \"1\"}")), "uWear"},
        {FILE_OF(RULE(ANY ", \"values\": {\"uWear\": null}")), "null"},
        {FILE_OF(RULE(ANY ", \"values\": {\"uWear\": 1, \"uwear\": 0}")), "duplicate key"},
        {FILE_OF(RULE(ANY ", \"values\": {\"uOutlineMode\": 0.5}")), "a whole number"}};
    host_write("materials/v1.2.mat", PRESET_OF(ENTRY("a", "a.bmp", "")));
    host_write("materials/bad.mat", PRESET_OF(ENTRY("a", "a.bmp", "\"uWaer\": 1")));
    start(FILE_OF(GOLD_RIFLES));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        host_write(RULES, cases[i][0]);
        CHECK_ANSWER("marrow_reload", cases[i][1]);
        CHECK_SAID(RULES ":2");
        CHECK_SAID("rules that stay in force: 1");
        CHECK_SHOWS(RIFLE, "gold:0.5");
    }
    host_write(RULES, NULL);
    CHECK_ANSWER("marrow_reload", "there are no rules");
    CHECK_SHOWS(RIFLE, "");
}

static void commands_change_an_entity_on_top_of_the_rules(void)
{
    start(FILE_OF(GOLD_RIFLES));
    CHECK_ANSWER("marrow_set 40 uwear 0.25", "gun.bmp/uWear = 0.25");
    CHECK_SHOWS(RIFLE, "gold:0.25");
    CHECK_ANSWER("marrow_bind 40 " SKINS " WOOD", SKINS " wood");
    host_type("marrow_set 40 grip.bmp/uWear 1");
    host_type("marrow_reload");
    CHECK_SHOWS(RIFLE, "gold:0.25 wood:1");
    host_type("marrow_clear 40");
    CHECK_SHOWS(RIFLE, "gold:0.5");

    CHECK_ANSWER("marrow_bind 40", "usage: marrow_bind ENTITY PRESET [MATERIAL]");
    CHECK_ANSWER("marrow_clear 41", "there is no entity \"41\"");
    CHECK_ANSWER("marrow_clear 40x", "there is no entity");
    CHECK_ANSWER("marrow_set 40 uWear 0,5", "not a number");
    CHECK_ANSWER("marrow_set 40 uWear 1e99", "not a number");
    CHECK_ANSWER("marrow_set 1 uWear 1", "has no material");
    CHECK_SHOWS(RIFLE, "gold:0.5");
}

static void the_list_shows_players_and_entities_and_keeps_a_name_on_its_line(void)
{
    start(FILE_OF(GOLD_RIFLES));
    host_join(BOB, "%s%n\nquit\033", "");
    host_run(0.1f);
    host_type("marrow_list");
    CHECK_TEXT(host.console, "Marrow: player 1, with the plugin: PENDING Alice\n"
                             "Marrow: player 2, without the plugin: PENDING %s%n?quit?\n"
                             "Marrow: entity 40: weapon_rifle models/w_rifle.mdl\n"
                             "Marrow:   " SKINS " gold\n"
                             "Marrow:   gun.bmp/uWear = 0.5\n"
                             "Marrow: entities: 1, rules: 1, files to download: 1\n");
    CHECK_ANSWER("marrow_list play*", "entities: 2,");
}

static void natives_keep_order_and_values_as_nextclients_do(void)
{
    start(NULL);
    CHECK_CALL("ncl_mat_param", "issf", RIFLE, "gun.bmp", "uWear", 0.25);
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "red");
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    CHECK_SHOWS(RIFLE, "red:0.25");
    CHECK_CALL("ncl_mat_unbind", "iss", RIFLE, SKINS, "red");
    CHECK_REFUSED("", "ncl_mat_unbind", "iss", RIFLE, SKINS, "red");
    CHECK_SHOWS(RIFLE, "gold:0.25");

    CHECK_REFUSED("no entity -1", "ncl_mat_bind", "iss", -1, SKINS, "gold");
    CHECK_REFUSED("no entity 0", "ncl_mat_clear", "i", 0);
    CHECK_REFUSED("1 to 189 bytes", "ncl_mat_bind", "iss", RIFLE, SKINS, "");
    CHECK_REFUSED("finite", "ncl_mat_param_all", "isf", RIFLE, "uWear", (double)INFINITY);
    CHECK_REFUSED("3 arguments", "ncl_mat_bind", "i", RIFLE);
    CHECK_SHOWS(RIFLE, "gold:0.25");
}

static void a_call_past_a_limit_fails_and_changes_nothing(void)
{
    start(NULL);
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    char key[16];
    for (int i = 0; i < MRW_MAX_SERVER_STRINGS - 2; i++) {
        snprintf(key, sizeof key, "k%d", i);
        if (i == 128)
            CHECK_REFUSED("at most 128", "ncl_mat_param_all", "isf", BOB, key, 1.0);
        if (i % 128 == 0)
            CHECK_CALL("ncl_mat_clear", "i", BOB);
        CHECK_CALL("ncl_mat_param_all", "isf", BOB, key, 1.0);
    }
    CHECK_REFUSED("would disconnect", "ncl_mat_bind", "iss", RIFLE, SKINS, "red");
    CHECK_CALL("ncl_mat_param_all", "isf", RIFLE, "k0", 1.0);
    host_run(2);
    CHECK_SHOWS(RIFLE, "gold:0");
}

static void through_walls_follows_the_weapon_and_is_only_for_the_plugin(void)
{
    start(NULL);
    host_join(3, "Stock", "");
    CHECK_REFUSED("bind a material", "ncl_mat_through_walls", "ii", RIFLE, 1);
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    host_run(0.1f);
    CHECK(!host_sends_through_wall(RIFLE, ALICE), "a plain binding");
    CHECK_CALL("ncl_mat_through_walls", "ii", RIFLE, 1);
    host_run(0.1f);
    CHECK(host_sends_through_wall(RIFLE, ALICE) && !host_sends_through_wall(RIFLE, 3), "lying");
    pick_up(BOB);
    host_run(0.1f);
    CHECK(host_sends_through_wall(BOB, ALICE) && !host_sends_through_wall(3, ALICE), "carried");
    CHECK_CALL("ncl_mat_unbind", "iss", RIFLE, SKINS, "gold");
    CHECK_CALL("ncl_mat_bind", "iss", RIFLE, SKINS, "gold");
    host_run(0.1f);
    CHECK(!host_sends_through_wall(BOB, ALICE), "after the last unbind");
}

static void a_module_that_is_loaded_during_a_map_works_but_offers_nothing(void)
{
    host_write(RULES, FILE_OF(GOLD_RIFLES));
    host_join(ALICE, "Alice", "1");
    host_spawn(RIFLE, "weapon_rifle", "models/w_rifle.mdl");
    CHECK_SHOWS(RIFLE, "gold:0.5");
    CHECK_SAID("not offered for download");
}

static void run(const char *name, void (*test)(void))
{
    check_announce(name);
    host_open();
    host_write(SKINS, PRESET_OF(ENTRY("gold", "gun.bmp", "") "," ENTRY(
                          "red", "gun.bmp", "") "," ENTRY("wood", "grip.bmp", "")));
    test();
    host_close();
}

#define RUN_ON_SERVER(test) run(#test, test)

int main(void)
{
    RUN_ON_SERVER(one_rule_for_a_model_covers_the_ground_the_hand_and_the_box);
    RUN_ON_SERVER(a_rule_for_a_class_follows_the_weapon_and_finds_its_respawn);
    RUN_ON_SERVER(what_a_script_binds_follows_the_weapon_and_beats_a_rule_for_its_holder);
    RUN_ON_SERVER(a_later_rule_wins_and_each_keeps_its_own_values);
    RUN_ON_SERVER(a_freed_entity_and_a_player_who_left_pass_nothing_on);
    RUN_ON_SERVER(owners_in_a_circle_settle);
    RUN_ON_SERVER(a_new_map_starts_afresh);
    RUN_ON_SERVER(only_a_client_that_has_announced_itself_is_sent_anything);
    RUN_ON_SERVER(an_engine_with_no_room_for_messages_is_sent_none);
    RUN_ON_SERVER(a_full_server_overflows_nobody_who_joins_stalls_or_sees_a_reload);
    RUN_ON_SERVER(presets_and_the_images_that_are_not_stock_are_offered);
    RUN_ON_SERVER(the_way_the_file_was_typed_makes_no_difference);
    RUN_ON_SERVER(a_fault_names_its_line_and_leaves_the_rules_in_force);
    RUN_ON_SERVER(commands_change_an_entity_on_top_of_the_rules);
    RUN_ON_SERVER(the_list_shows_players_and_entities_and_keeps_a_name_on_its_line);
    RUN_ON_SERVER(natives_keep_order_and_values_as_nextclients_do);
    RUN_ON_SERVER(a_call_past_a_limit_fails_and_changes_nothing);
    RUN_ON_SERVER(through_walls_follows_the_weapon_and_is_only_for_the_plugin);
    RUN_ON_SERVER(a_module_that_is_loaded_during_a_map_works_but_offers_nothing);
    return 0;
}
