/* The plugin's passes, its variables, and its start and end. */
#include "plugin/play.h"
#include "support/shapes.h"

const char play_program[] = "drawing";

static scene_entity at(scene_entity entity, float y)
{
    entity.origin.y = y;
    return entity;
}

static void show_three(void)
{
    static scene_entity three[3];
    if (engine.model_count == 0)
        for (int i = 0; i < 3; i++)
            three[i] = at(game_entity("o"), (float)(i - 1) * 35);
    play_frame(three, 3);
}

PLAY_TEST(the_switch_gives_the_same_picture_from_the_engine_and_from_marrow)
{
    scene_entity scene[] = {at(game_entity("omc"), 30), at(game_entity("t o"), -30),
                            game_in_mode(game_entity("o"), MRW_RENDER_TEXTURE, 128)};
    play_picture empty = play_look();
    play_frame(scene, 3);
    play_picture marrow = play_look();
    assert_int_equal(play.engine_parts, 0);

    play_type("r_studio_shader 0");
    play_frame(scene, 3);
    play_picture stock = play_look();
    assert_int_equal(play.engine_parts, 4);
    size_t covered = play_difference(&empty, &stock);
    assert_true(covered > 800);
    assert_in_range(play_difference(&marrow, &stock), 0, covered / 100);
    assert_contains(play_type("r_studio_info"), "refused for switched_off: 4\n");

    play_type("r_studio_shader 1");
    play_frame(scene, 3);
    assert_int_equal(play.engine_parts, 0);
    assert_string_equal(play.console, "");
    assert_string_equal(play.saved_variables,
                        "r_studio_shader r_studio_anisotropy r_studio_sampler_arrays "
                        "r_studio_viewmodel_fov r_studio_fullbright r_studio_two_sided ");
}

PLAY_TEST(info_names_the_host_and_counts_the_last_frame)
{
    assert_contains(play_type("r_studio_info"), "last model: none\n");
    show_three();
    show_three();
    const char *info = play_type("R_Studio_Info");
    assert_contains(info, play.options.host == MRW_SHADING_XASH3D ? "host=xash3d" : "host=goldsrc");
    assert_contains(info, "last model: models/2.mdl\n  bones=1 textures=5 body_parts=1 submodels=1 "
                          "meshes=1 vertices=4 triangles=2\n");
    assert_contains(info, "body parts: drawn=6 refused=0\nlast refusal: none\n");
    assert_contains(info, "last frame: packets=3 meshes=3 triangles=6 runs=1 draw_calls=1 ");
    assert_contains(info, "all frames: packets=6 ");

    engine.gl.Enable(GL_CLIP_PLANE0);
    engine.gl.Enable(GL_CLIP_PLANE1);
    show_three();
    assert_contains(play_type("r_studio_info"),
                    "last refusal: models/2.mdl: more than one clip plane is on\n");
}

PLAY_TEST(the_queue_and_the_schedule_follow_their_variables)
{
    play_type("r_studio_queue 0");
    show_three();
    assert_contains(play_type("r_studio_info"), "triangles=6 runs=3 draw_calls=3 ");
    play_type("r_studio_queue 1");
    play_type("r_studio_schedule Per-Packet");
    show_three();
    assert_contains(play_type("r_studio_info"), "triangles=6 runs=1 draw_calls=3 ");

    play_type("r_studio_schedule fast");
    show_three();
    show_three();
    assert_string_equal(play.console, "Marrow: r_studio_schedule must be merged, per-packet or "
                                      "immediate, not \"fast\"; per-packet stays\n");
}

PLAY_TEST(anisotropic_skins_merge_by_sampler_arrays_or_by_giving_that_filter_up)
{
    scene_entity entity = game_entity("oc");
    for (uint32_t i = 1; i < engine.texture_count; i++) {
        engine.gl.BindTexture(GL_TEXTURE_2D, engine.textures[i].name);
        engine.gl.TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    }
    engine.gl.BindTexture(GL_TEXTURE_2D, engine.cached_texture);
    SHOW(entity);
    assert_contains(play_type("r_studio_info"), "runs=1 draw_calls=1 ");
    play_type("r_studio_sampler_arrays 0");
    for (int turn = 0; turn < 3; turn++) {
        SHOW(entity);
        assert_contains(play_type("r_studio_info"),
                        turn == 1 ? "runs=1 draw_calls=1 " : "runs=1 draw_calls=2 ");
        play_type(turn == 0 ? "r_studio_anisotropy 0" : "r_studio_anisotropy 1");
    }
}

PLAY_TEST(rigid_stats_count_from_their_own_reset)
{
    scene_entity prop = game_entity("o");
    play_type("r_studio_schedule per-packet");
    SHOW(prop, at(prop, 30), at(prop, -30), game_entity("om"));
    assert_string_equal(play_type("r_studio_rigid_stats"),
                        "rigid instancing: draws=1 instances=3\n"
                        "  not instanced for several_meshes: 1\n");
    assert_contains(play_type("r_studio_rigid_stats rest"), "only \"reset\" may follow");
    assert_string_equal(play_type("r_studio_rigid_stats reset"),
                        "rigid instancing: draws=0 instances=0\n");
    assert_contains(play_type("r_studio_info"), "all frames: packets=4 ");
}

static play_picture background;
static size_t covered_at[CALL_BODY_PART + 1];
static scene_entity spawned;

static void measure(engine_call call)
{
    if (call == CALL_STUDIO_EVENT && spawned.base.model) {
        scene_entity *current = engine.entity;
        mrw_fake_draw_entity(&spawned);
        engine.entity = current;
    }
    play_picture now = play_look();
    covered_at[call] = play_difference(&background, &now);
}

PLAY_TEST(models_are_on_screen_before_the_client_draws_anything_of_its_own)
{
    background = play_look();
    scene_entity first = at(game_entity("o"), 45), second = at(first, 0), third = at(first, -45);
    scene_entity noisy = first;
    noisy.has_event = third.is_sorted = true;
    spawned = first;
    spawned.origin.z = -40;
    SHOW(first, spawned);
    play_picture two = play_look();

    play.on_call = measure;
    SHOW(first, noisy, second, third);
    assert_int_equal(covered_at[CALL_STUDIO_EVENT], play_difference(&background, &two));
    assert_true(covered_at[CALL_NORMAL_TRIANGLES] > covered_at[CALL_STUDIO_EVENT]);
    assert_true(covered_at[CALL_TRANSPARENT_TRIANGLES] > covered_at[CALL_NORMAL_TRIANGLES]);
    assert_int_equal(play.engine_parts, 0);
}

PLAY_TEST(the_engines_whole_array_of_entity_lights_is_read)
{
    show_three();
    play_picture dark = play_look();
    *play_last_light_slot() = (engine_point_light){
        .origin = {-30, 0, 34}, .radius = 100, .color = {255, 255, 255}, .end_time = 9};
    show_three();
    play_picture lit = play_look();
    assert_true(play_difference(&dark, &lit) > 200);
}

PLAY_TEST(without_sampler_arrays_team_skins_end_batches_and_the_picture_stays)
{
    scene_entity first = game_entity("t"), second = game_entity("t");
    second.origin.y = 30;
    second.colors.top = 90;
    SHOW(first, second);
    play_picture merged = play_look();
    assert_contains(play_type("r_studio_info"),
                    "last frame: packets=2 meshes=2 triangles=4 runs=1 draw_calls=1 ");
    play_type("r_studio_sampler_arrays 0");
    SHOW(first, second);
    play_picture apart = play_look();
    assert_contains(play_type("r_studio_info"),
                    "last frame: packets=2 meshes=2 triangles=4 runs=1 draw_calls=2 ");
    assert_int_equal(play_difference(&merged, &apart), 0);
}

TEST(only_sven_coop_has_entity_lights_past_goldsrcs_64)
{
    static const char *const interfaces[] = {NULL, "SCEngineClient001", "SCEngineClient002"};
    for (size_t i = 0; i < COUNT_OF(interfaces); i++) {
        play_open((play_options){.engine_interface = interfaces[i]});
        engine.lights[255] = (engine_point_light){.radius = 100, .end_time = 9};
        play_type("r_studio_dump");
        show_three();
        assert_contains(play_read("studio_dump.txt", NULL), i ? " lights=1 " : " lights=0 ");
        play_close();
    }
}

static scene_entity flagged(uint32_t flags, bool faces_away)
{
    scene_entity entity = game_entity("o");
    const mrw_mdl_header *header = engine.models[engine.model_count - 1].header;
    const sample_files files = {.files[0].data = header};
    mrw_mdl_texture *texture = test_record(&files, header->textures.offset);
    mrw_mdl_body_part *part = test_record(&files, header->body_parts.offset);
    mrw_mdl_submodel *submodel = test_record(&files, part->submodels);
    mrw_vec3 *vertices = test_record(&files, submodel->vertices.vectors);
    texture->flags |= flags;
    for (int32_t i = 0; faces_away && i < submodel->vertices.count; i++)
        vertices[i].y = -vertices[i].y;
    return entity;
}

static bool setting_changes(scene_entity entity, const char *line)
{
    SHOW(entity);
    play_picture before = play_look();
    play_type(line);
    SHOW(entity);
    play_picture after = play_look();
    assert_int_equal(play.engine_parts, 0);
    return play_difference(&before, &after) > 200;
}

TEST(fullbright_has_a_variable_which_sven_coop_does_not_need)
{
    for (int in_sven_coop = 0; in_sven_coop < 2; in_sven_coop++) {
        play_open((play_options){.engine_interface = in_sven_coop ? "SCEngineClient001" : NULL});
        assert_int_equal(
            setting_changes(flagged(MRW_TEXTURE_FULLBRIGHT, false), "r_studio_fullbright 1"),
            !in_sven_coop);
        assert_contains(play_type("r_studio_info"),
                        in_sven_coop ? "host=svengine" : "host=goldsrc");
        play_close();
    }
}

PLAY_TEST(two_sided_shows_the_backs_of_flagged_skins_and_then_of_all)
{
    scene_entity plain = flagged(0, true);
    assert_true(setting_changes(flagged(MRW_TEXTURE_TWO_SIDED, true), "r_studio_two_sided 1"));
    assert_true(setting_changes(plain, "r_studio_two_sided 2"));
}

static jmp_buf main_loop;

static void raise_host_error(engine_call call)
{
    if (call == CALL_STUDIO_EVENT)
        longjmp(main_loop, 1);
}

PLAY_TEST(the_frame_after_a_host_error_in_an_event_is_whole_and_merged)
{
    show_three();
    play_picture before = play_look();
    scene_entity firing = game_entity("o");
    firing.has_event = true;
    play.on_call = raise_host_error;
    if (setjmp(main_loop) == 0)
        SHOW(firing);
    play.on_call = NULL;
    show_three();
    play_picture after = play_look();
    assert_int_equal(play_difference(&before, &after), 0);
    assert_contains(play_type("r_studio_info"),
                    "last frame: packets=3 meshes=3 triangles=6 runs=1 ");
}

TEST(programs_are_compiled_before_the_first_model)
{
    play_open((play_options){.stays_in_menu = true});
    play_idle_frame();
    size_t links = play.links;
    assert_true(links > 0);
    play_connect();
    SHOW(game_with_shell(game_entity("omca")));
    assert_int_equal(play.links, links);

    play_type("r_studio_schedule per-packet");
    play_idle_frame();
    links = play.links;
    SHOW(game_entity("omca"));
    assert_int_equal(play.links, links);
    play_close();
}

TEST(noshaderwarmup_leaves_programs_to_the_first_model)
{
    play_open((play_options){.launch_option = "-noshaderwarmup"});
    assert_int_equal(play.links, 0);
    show_three();
    assert_true(play.links > 0);
    assert_int_equal(play.engine_parts, 0);
    play_close();
}

TEST(without_gl_33_it_says_so_once_and_the_engine_draws)
{
    play_open((play_options){.gl_version = "2.1 Old"});
    model_engine_set("r_test_quad", "1");
    model_engine_set("gl_debug_output", "1");
    for (int map = 0; map < 2; map++) {
        show_three();
        assert_int_equal(play.engine_parts, 3);
        play_disconnect();
        play_idle_frame();
        play_connect();
    }
    assert_contains(play.console, "3.3");
    assert_int_equal(play_count(play.console, "\n"), 1);
    assert_contains(play_type("r_studio_ab"), "Marrow cannot draw here");
    assert_contains(play_type("r_studio_info"), "gl=none");
    play_close();
}

TEST(a_software_renderer_is_left_alone)
{
    play_open((play_options){.host = MRW_SHADING_XASH3D, .renderer = "soft"});
    show_three();
    assert_int_equal(play.engine_parts, 3);
    assert_string_equal(play.console, "Marrow: needs OpenGL 3.3, but the renderer is \"soft\"; the "
                                      "engine draws the models\n");
    play_close();
}

static size_t count_driver_messages(GLenum severity)
{
    play.console[0] = '\0';
    engine.gl.DebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, severity, -1,
                                 "from the driver");
    return play_count(play.console, "Marrow: from the driver\n");
}

PLAY_TEST(debug_output_has_two_levels)
{
    static const char *const lines[] = {"gl_debug_output 1", "gl_debug_output 2",
                                        "gl_debug_output 0"};
    for (size_t i = 0; i < 3; i++) {
        play_type(lines[i]);
        play_idle_frame();
        assert_int_equal(count_driver_messages(GL_DEBUG_SEVERITY_HIGH), i < 2);
        assert_int_equal(count_driver_messages(GL_DEBUG_SEVERITY_LOW), i == 1);
    }
}

PLAY_TEST(a_new_context_gets_the_same_picture_and_debug_output)
{
    play_type("gl_debug_output 1");
    show_three();
    play_picture before = play_look();
    play_restart_video();
    show_three();
    play_picture after = play_look();
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(play.engine_parts, 0);
    assert_int_equal(count_driver_messages(GL_DEBUG_SEVERITY_HIGH), 1);
}

PLAY_TEST(the_test_quad_covers_a_model_also_after_a_map_change)
{
    show_three();
    play_picture plain = play_look();
    play_type("r_test_quad 1");
    for (int map = 0; map < 2; map++) {
        show_three();
        play_picture picture = play_look();
        /* Red, green, blue and white, less a step that gamma may take. */
        for (int corner = 0; corner < 4; corner++) {
            const uint8_t *pixel = picture.rgba[32 + corner / 2 * 32][32 + corner % 2 * 32];
            for (int i = 0; i < 3; i++)
                assert_true(corner == i || corner == 3 ? pixel[i] >= 254 : pixel[i] <= 1);
        }
        assert_int_equal(play_difference(&plain, &picture), 64 * 64);
        play_connect();
    }
}

PLAY_TEST(the_wrong_number_of_arguments_gets_the_usage)
{
    assert_string_equal(play_type("r_studio_phases_start a 1"),
                        "usage: r_studio_phases_start <name> [first last]\n");
    assert_string_equal(play_type("r_studio_info 1 2 3 4 5"), "usage: r_studio_info\n");
}

PLAY_TEST(after_shutdown_the_engines_pointers_stay_harmless)
{
    show_three();
    play_type("r_studio_dump");
    play_type("r_studio_elights");
    play_type("r_studio_phases_start a");
    plugin_destroy(play.plugin);
    play.plugin = NULL;

    assert_string_equal(play_type("r_studio_info"), "");
    play_receive(&(mrw_message){MRW_MESSAGE_STRING, 4, {1, 0, 'a', 0}});
    show_three();
    assert_int_equal(play.engine_parts, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_switch_gives_the_same_picture_from_the_engine_and_from_marrow),
        cmocka_unit_test(info_names_the_host_and_counts_the_last_frame),
        cmocka_unit_test(the_queue_and_the_schedule_follow_their_variables),
        cmocka_unit_test(anisotropic_skins_merge_by_sampler_arrays_or_by_giving_that_filter_up),
        cmocka_unit_test(rigid_stats_count_from_their_own_reset),
        cmocka_unit_test(models_are_on_screen_before_the_client_draws_anything_of_its_own),
        cmocka_unit_test(the_engines_whole_array_of_entity_lights_is_read),
        cmocka_unit_test(without_sampler_arrays_team_skins_end_batches_and_the_picture_stays),
        cmocka_unit_test(only_sven_coop_has_entity_lights_past_goldsrcs_64),
        cmocka_unit_test(fullbright_has_a_variable_which_sven_coop_does_not_need),
        cmocka_unit_test(two_sided_shows_the_backs_of_flagged_skins_and_then_of_all),
        cmocka_unit_test(the_frame_after_a_host_error_in_an_event_is_whole_and_merged),
        cmocka_unit_test(programs_are_compiled_before_the_first_model),
        cmocka_unit_test(noshaderwarmup_leaves_programs_to_the_first_model),
        cmocka_unit_test(without_gl_33_it_says_so_once_and_the_engine_draws),
        cmocka_unit_test(a_software_renderer_is_left_alone),
        cmocka_unit_test(debug_output_has_two_levels),
        cmocka_unit_test(a_new_context_gets_the_same_picture_and_debug_output),
        cmocka_unit_test(the_test_quad_covers_a_model_also_after_a_map_change),
        cmocka_unit_test(the_wrong_number_of_arguments_gets_the_usage),
        cmocka_unit_test(after_shutdown_the_engines_pointers_stay_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
