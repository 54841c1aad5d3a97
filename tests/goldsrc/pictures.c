/* On OSMesa, the picture with the interceptor against the model engine's own. */
#include "game.h"
#include "pixel/canvas.h"

#include <samples.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static picture stock, drawn;

static void shoot(picture *shot, bool with_marrow, scene_entity *entities, size_t count)
{
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, with_marrow);
    game_frame(entities, count);
    canvas_read();
    *shot = canvas.picture;
}

/* Alpha is left out: no engine shows it. */
static int count_different(const picture *a, const picture *b, int tolerance)
{
    int count = 0;
    for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
        const uint8_t *first = a->rgba[i / CANVAS_SIDE][i % CANVAS_SIDE];
        const uint8_t *second = b->rgba[i / CANVAS_SIDE][i % CANVAS_SIDE];
        count += abs(first[0] - second[0]) > tolerance || abs(first[1] - second[1]) > tolerance ||
                 abs(first[2] - second[2]) > tolerance;
    }
    return count;
}

/* Marrow must draw every part, and 99% of the pixels that anything covers must be within 4. */
static void require_same_picture(scene_entity *entities, size_t count)
{
    static picture empty;
    scene_entity *view_model = engine.view_model;
    engine.view_model = NULL;
    shoot(&empty, false, NULL, 0);
    engine.view_model = view_model;
    shoot(&stock, false, entities, count);
    uint64_t refused = game.parts->parts_refused;
    shoot(&drawn, true, entities, count);
    assert_int_equal(game.parts->parts_refused, refused);
    int covered = count_different(&stock, &empty, 0);
    assert_true(covered > 300);
    assert_in_range(count_different(&stock, &drawn, 4), 0, covered / 100);
}

#define COMPARE(...)                                                                               \
    require_same_picture((scene_entity[]){__VA_ARGS__}, COUNT_OF(((scene_entity[]){__VA_ARGS__})))

static scene_entity at(scene_entity entity, float x, float y, float z)
{
    entity.origin = (mrw_vec3){x, y, z};
    return entity;
}

static scene_entity painted(scene_entity square, uint8_t red, uint8_t green, uint8_t blue)
{
    square.base.current.render_color = (mrw_rgb){red, green, blue};
    return square;
}

static scene_entity armed_player(uint32_t variant)
{
    return (scene_entity){.base.model = model_engine_load(sample_player(variant)),
                          .weapon = model_engine_load(sample_weapon(variant)),
                          .yaw = 150,
                          .colors = {(uint8_t)(variant * 90), 170},
                          .light = {90, 140, {1, 0.9f, 0.7f}, {0.6f, 0, -0.8f}}};
}

TEST(players_keep_their_own_team_colors_light_and_weapons)
{
    scene_entity first = armed_player(0), second = first, third = armed_player(1);
    second.colors = (mrw_team_colors){100, 20};
    second.light.color = (mrw_vec3){0.3f, 0.6f, 1};
    scene_entity follower = {.base.model = third.weapon, .parent = &third};
    third.weapon = NULL;
    /* The same number makes the engine rewrite the first one's skins, and then free them. */
    for (int32_t step = 0; step <= 1; step++) {
        third = game_numbered(third, 1 + 2 * step);
        COMPARE(at(game_numbered(first, 1), 0, 42, 0),
                at(game_numbered(second, 1 + step), 0, -42, 0), third, follower);
    }
}

TEST(a_match_of_counter_strike_is_one_run_with_its_shadows)
{
    model_engine_set("gl_ansio", "16");
    scene_entity kinds[] = {armed_player(0), armed_player(1), armed_player(2), armed_player(3)};
    scene_entity players[32];
    for (int32_t i = 0; i < 32; i++) {
        int32_t row = i / 8;
        players[i] = at(game_numbered(kinds[i % 4], i + 1), 60 + 60 * (float)row,
                        50 * (float)(i % 8) - 175, -50);
        players[i].has_blob = true;
    }
    require_same_picture(players, COUNT_OF(players));
    assert_contains(game.journal, "shadow shadow");
    assert_int_equal(game.stats->runs, 1);
    assert_in_range(game.stats->draw_calls, 1, 12);
}

static float stairs(float x, float y)
{
    (void)x;
    return y > 20 ? -10.0f : y < -20 ? -50.0f : -30.0f;
}

static void turn_off_culling(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        engine.client_triangles.cull_face(ENGINE_CULL_NONE);
}

TEST(a_planar_shadow_lies_on_the_floor_that_the_engine_found_last)
{
    game.on_call = turn_off_culling;
    model_engine_set("r_shadows", "1");
    engine.floor_at = stairs;
    /* One square each, since with no stencil it is chance where a shadow darkens itself. */
    scene_entity player = game_entity("o");
    player.light = (mrw_light){90, 140, {1, 1, 1}, {-0.28f, 0, -0.96f}};
    scene_entity outdoors = player, bright = player, hanging = player;
    outdoors.sees_sky = true;
    bright.base.current.flags = ENGINE_ENTITY_IS_FULLBRIGHT;
    hanging.base.current.flags = ENGINE_ENTITY_IS_LIT_FROM_CEILING;
    scene_entity far = at(BRUSH, 500, 0, 300);
    COMPARE(far, at(player, 150, 60, 0), at(outdoors, 150, 0, 0), at(player, 150, -60, 0),
            at(bright, 170, 30, 0));
    COMPARE(far, at(hanging, 100, -60, 0),
            at(game_in_mode(player, MRW_RENDER_TEXTURE, 150), 60, 25, 0));
}

TEST(a_soft_sprite_cuts_no_halo_out_of_the_model_behind_it)
{
    engine.has_soft_sprites = true;
    COMPARE(at(painted(SPRITE, 200, 0, 200), -30, 0, 35), game_entity("o"),
            at(game_entity("c"), 0, 30, 0));
}

TEST(culling_is_decided_for_each_body_part_as_the_engine_does)
{
    scene_entity hands = at(game_entity("o c"), -40, 0, 0), wall = at(BRUSH, 0, 40, 40);
    hands.yaw = 180;
    hands.flips_hand = true;
    scene_entity own_body = at(hands, 0, -45, 0);
    engine.view_model = &hands;
    for (int hand = 0; hand <= 1; hand++) {
        model_engine_set("cl_righthand", hand ? "1" : "0");
        COMPARE(wall, own_body);
    }
    engine.view_model = NULL;
    game.on_call = turn_off_culling;
    COMPARE(wall, own_body, at(own_body, 0, 0, 0));
}

TEST(every_render_mode_blends_in_order_with_brushes_and_sprites)
{
    scene_entity solid = game_entity("om ca"), ghost = game_entity("oc o");
    ghost.base.current.render_effect = ENGINE_EFFECT_PULSE;
    scene_entity glass = game_in_mode(painted(BRUSH, 250, 120, 0), MRW_RENDER_TEXTURE, 130);
    for (mrw_render_mode mode = MRW_RENDER_NORMAL; mode <= MRW_RENDER_ADDITIVE; mode++) {
        COMPARE(solid, at(painted(BRUSH, 0, 200, 200), 30, -30, 60),
                at(painted(SPRITE, 200, 0, 200), 8, 20, 20),
                at(game_in_mode(ghost, mode, 90), -25, 20, -5), at(glass, -40, 5, 30),
                at(game_in_mode(ghost, mode, 150), -60, 0, -15));
    }
}

TEST(skin_families_bodies_and_texture_companions_show)
{
    scene_entity man = {.base.model = model_engine_load(game_write("man.mdl", "o/cm o", true))};
    scene_entity other = at(man, 0, 45, 0);
    other.base.current.skin = 1;
    other.base.current.body = 1;
    scene_entity unlit = at(man, 0, -35, -20);
    unlit.base.current.skin = -3;
    unlit.light = (mrw_light){.ambient = 100, .direction = {0, 0, -1}};
    COMPARE(man, other, unlit);
}

/* A triangle that leans `lean` units to the left. If it is weighted, that is because its tip has a
 * fifth of the bone "tip", which rests at `rest`. */
static scene_entity leaning_triangle(const char *name, bool weighted, float rest, float lean)
{
    const sample_bone bones[] = {{.name = "root"}, {"tip", 0, {0, rest, 0}, {0, 0, 0}}};
    const mrw_transform same = {{{1}, {0, 1}, {0, 0, 1}}};
    const mrw_mdl_weights on_root = {.bones = {0, -1, -1, -1}};
    const sample_corner corners[] = {
        {{0, 40, -40}, {-1, 0, 0}, .weights = on_root},
        {{0, lean, 40}, {-1, 0, 0}, .weights = {{204, 51}, {0, 1, -1, -1}}},
        {{0, -40, -40}, {-1, 0, 0}, .weights = on_root}};
    const sample_submodel submodel = {"", &(sample_mesh){corners, 1, 0}, 1};
    return (scene_entity){.base.model = model_engine_load(sample_write(&(sample_model){
                              .name = name,
                              .bones = bones,
                              .bone_count = 2,
                              .body_parts = &(sample_body_part){"", &submodel, 1},
                              .body_part_count = 1,
                              .pose_to_bone = weighted ? (mrw_transform[]){same, same} : NULL}))};
}

TEST(bone_weights_are_drawn_in_every_engine_and_follow_a_parent)
{
    scene_entity weighted = leaning_triangle("weighted.mdl", true, 100, 0);
    scene_entity twin = leaning_triangle("twin.mdl", false, 0, 20);
    shoot(&stock, false, &twin, 1);
    shoot(&drawn, true, &weighted, 1);
    assert_in_range(count_different(&stock, &drawn, 4), 0, 4);

    scene_entity parent = leaning_triangle("parent.mdl", false, -200, 0);
    twin = leaning_triangle("other_twin.mdl", false, 0, -40);
    weighted.parent = twin.parent = &parent;
    shoot(&stock, false, (scene_entity[]){parent, twin}, 2);
    shoot(&drawn, true, &parent, 1);
    assert_true(count_different(&stock, &drawn, 4) > 100);
    shoot(&drawn, true, (scene_entity[]){parent, weighted}, 2);
    assert_in_range(count_different(&stock, &drawn, 4), 0, 4);
}

TEST(a_glow_shell_uses_the_sprite_and_swirls_with_the_engines_time)
{
    scene_entity plain = game_entity("o c"), shelled = game_with_shell(plain);
    static const char *const frequencies[] = {"0", "0.7", "2.2"};
    for (size_t i = 0; i < COUNT_OF(frequencies); i++) {
        model_engine_set("r_glowshellfreq", frequencies[i]);
        engine.time += 0.4;
        COMPARE(shelled, at(plain, 0, 40, 0),
                at(game_with_shell(game_in_mode(plain, MRW_RENDER_TEXTURE, 120)), 0, -35, -20));
    }
}

TEST(a_distorted_model_is_lit_as_if_it_were_not)
{
    scene_entity player = armed_player(2);
    player.stretch = 1.4f;
    COMPARE(player);
}

TEST(the_view_model_covers_a_nearer_wall_and_a_mirrored_one_is_not_culled)
{
    scene_entity hands = at(game_entity("o c"), -40, 0, 0);
    scene_entity wall = at(painted(BRUSH, 200, 200, 200), -80, 10, 40);
    engine.view_model = &hands;
    COMPARE(wall);
    model_engine_set("cl_righthand", "1");
    hands.mirrored = true;
    COMPARE(wall);
    hands.yaw = 180;
    COMPARE(wall);
    assert_int_equal(engine.gl.IsEnabled(GL_CULL_FACE), engine.host != MRW_SHADING_XASH3D);
}

static void toggle_culling_and_fog(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        engine.client_triangles.cull_face(ENGINE_CULL_NONE);
    if (call == CALL_VIEW || call == CALL_NORMAL_TRIANGLES)
        engine.client_triangles.fog((float[]){200, 180, 20}, 50, 220,
                                    call == CALL_NORMAL_TRIANGLES);
}

TEST(culling_and_fog_follow_the_triangle_api)
{
    scene_entity backward = game_entity("oc");
    backward.yaw = 180;
    game.on_call = toggle_culling_and_fog;
    COMPARE(at(backward, 0, 40, 0), at(BRUSH, 90, 0, -60), backward,
            at(game_in_mode(backward, MRW_RENDER_ADDITIVE, 200), 0, -40, 0),
            at(game_in_mode(backward, MRW_RENDER_TEXTURE, 200), 0, 0, -40));
}

TEST(exponential_fog_and_gamma_follow_the_engine_from_frame_to_frame)
{
    scene_entity entity = game_entity("om");
    COMPARE(entity);
    model_engine_set("gamma", "1.8");
    model_engine_set("brightness", "2");
    COMPARE(entity);
    engine.gl.Enable(GL_FOG);
    engine.gl.Fogfv(GL_FOG_COLOR, (const float[]){0.9f, 0.1f, 0.5f, 1});
    engine.gl.Fogf(GL_FOG_DENSITY, 0.003f);
    for (GLint mode = GL_EXP; mode <= GL_EXP2; mode++) {
        engine.gl.Fogi(GL_FOG_MODE, mode);
        COMPARE(entity);
    }
}

typedef enum raster_state {
    CLIP_PLANE,
    COLOR_MASK,
    DEPTH_ONLY,
    POLYGON_OFFSET,
    WIREFRAME,
    GREATER_DEPTH,
    NO_DEPTH_TEST,
    REVERSED_RANGE,
    RASTER_STATE_COUNT
} raster_state;

static raster_state tried;

static void set_raster_state(bool on)
{
    const mrw_gl_api *gl = &engine.gl;
    const raster_state state = on ? tried : RASTER_STATE_COUNT;
    const bool shows = state != DEPTH_ONLY;
    gl->ClipPlane(GL_CLIP_PLANE3, (const double[]){0.1, 1, -0.5, 3});
    (state == CLIP_PLANE ? gl->Enable : gl->Disable)(GL_CLIP_PLANE3);
    gl->ColorMask(shows && state != COLOR_MASK, shows, shows, shows);
    gl->PolygonOffset(0, -400000);
    (state == POLYGON_OFFSET ? gl->Enable : gl->Disable)(GL_POLYGON_OFFSET_FILL);
    gl->PolygonMode(GL_FRONT_AND_BACK, state == WIREFRAME ? GL_LINE : GL_FILL);
    gl->DepthFunc(state == GREATER_DEPTH    ? GL_GREATER
                  : state == REVERSED_RANGE ? GL_GEQUAL
                                            : GL_LEQUAL);
    (state == NO_DEPTH_TEST ? gl->Disable : gl->Enable)(GL_DEPTH_TEST);
    gl->DepthRange(state == REVERSED_RANGE, state == REVERSED_RANGE ? 0.99 : 1);
}

/* The state holds for the translucent list, up to its brush. */
static void try_raster_state(engine_call call)
{
    if (call == CALL_NORMAL_TRIANGLES)
        set_raster_state(true);
    if (call == CALL_BRUSH_OR_SPRITE || call == CALL_TRANSPARENT_TRIANGLES)
        set_raster_state(false);
}

static scene_entity sorted(scene_entity entity)
{
    entity.is_sorted = true;
    return entity;
}

TEST(the_engine_s_raster_state_is_passed_on_and_shows)
{
    static picture usual;
    scene_entity scene[] = {at(painted(BRUSH, 0, 200, 200), -30, 10, 45), sorted(game_entity("oc")),
                            sorted(at(game_entity("o"), 10, -20, 5)),
                            sorted(at(painted(BRUSH, 200, 0, 0), 60, -40, 40))};
    shoot(&usual, false, scene, COUNT_OF(scene));
    game.on_call = try_raster_state;
    for (tried = CLIP_PLANE; tried < RASTER_STATE_COUNT; tried++) {
        require_same_picture(scene, COUNT_OF(scene));
        assert_true(count_different(&usual, &drawn, 4) > 200);
    }
}

TEST(state_that_a_pass_cannot_hold_stays_with_the_engine)
{
    const mrw_gl_api *gl = &engine.gl;
    const scene_entity entity = game_entity("o");
    gl->PolygonMode(GL_BACK, GL_LINE);
    PLAY(entity);
    gl->PolygonMode(GL_BACK, GL_FILL);
    assert_contains(game.parts->last_refusal, "differ by their side");
    gl->Enable(GL_CLIP_PLANE0);
    gl->Enable(GL_CLIP_PLANE5);
    PLAY(entity);
    gl->Disable(GL_CLIP_PLANE0);
    gl->Disable(GL_CLIP_PLANE5);
    assert_contains(game.parts->last_refusal, "more than one clip plane");
}

static float vertical_fov(float across, float aspect)
{
    const float degree = acosf(-1) / 180;
    return 2 * atanf(tanf(across * degree / 2) / aspect) / degree;
}

TEST(the_view_model_looks_as_it_would_in_a_world_of_its_field_of_view)
{
    static const struct {
        float world, wanted,
            expected; /* the angles across 4:3, or across a picture that is cropped */
        float aspect, measured_at;
    } cases[] = {{90, 60, 60, 4 / 3.0f, 4 / 3.0f},
                 {110, 70, 70, 16 / 9.0f, 4 / 3.0f},
                 {90, 70, 70, 16 / 9.0f, 16 / 9.0f},
                 {90, 110, 110, 1.25f, 1.25f},
                 /* tan 30 times tan 60 is tan 45 */
                 {60, 120, 90, 4 / 3.0f, 4 / 3.0f}};
    const mrw_camera_desc camera = engine.camera;
    scene_entity hands = at(game_entity("o c"), -40, 10, 10);
    engine.view_model = &hands;
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        engine.camera.aspect = cases[i / 2].aspect;
        engine.camera.fov_y = vertical_fov(cases[i / 2].expected, cases[i / 2].measured_at);
        shoot(&stock, false, NULL, 0);
        engine.camera.fov_y = vertical_fov(cases[i / 2].world, cases[i / 2].measured_at);
        shoot(&drawn, i % 2, NULL, 0);
        assert_true(count_different(&stock, &drawn, 4) > 100);
        mrw_interceptor_set_view_model_fov(game.interceptor, cases[i / 2].wanted);
        shoot(&drawn, i % 2, NULL, 0);
        mrw_interceptor_set_view_model_fov(game.interceptor, 0);
        assert_in_range(count_different(&stock, &drawn, 4), 0, 10);

        float projection[16];
        engine.gl.GetFloatv(GL_PROJECTION_MATRIX, projection);
        assert_memory_equal(projection, mrw_camera_perspective(&engine.camera).projection,
                            sizeof projection);
    }
    engine.camera = camera;
}

TEST(a_light_keyed_to_an_entity_moves_to_it_before_it_shines)
{
    scene_entity entity = at(game_entity("o"), 0, 0, 30), moved = entity;
    moved.base.index = 9;
    moved.yaw = entity.yaw = 10;
    static picture dark, fixed;
    shoot(&dark, true, &entity, 1);
    engine.lights[3] = (engine_point_light){{-10, 0, 60}, 40, {255, 0, 0}, 9, {0}};
    shoot(&fixed, true, &entity, 1);
    assert_true(count_different(&dark, &fixed, 4) > 300);

    /* At the entity's origin it lies in the square's own plane, and lights nothing. */
    engine.lights[3] = (engine_point_light){{-10, 0, 60}, 40, {255, 0, 0}, 9, {9}};
    shoot(&drawn, true, &entity, 1);
    assert_int_equal(count_different(&fixed, &drawn, 0), 0);
    shoot(&drawn, true, &moved, 1);
    assert_true(count_different(&fixed, &drawn, 4) > 300);

    engine.lights[3].origin = (mrw_vec3){-10, 0, 60};
    model_engine_set("r_dynamic", "0");
    shoot(&drawn, true, &entity, 1);
    assert_int_equal(count_different(engine.host == MRW_SHADING_XASH3D ? &dark : &fixed, &drawn, 0),
                     0);
}

static void change_things_midway(engine_call call)
{
    static int parts;
    if (call == CALL_VIEW) {
        parts = 0;
        engine.gl.Disable(GL_FOG);
    }
    if (call == CALL_BODY_PART)
        engine.entity->base.current.skin = (int16_t)(parts++ % 2);
    if (call == CALL_BRUSH_OR_SPRITE)
        engine.client_triangles.fog((float[]){200, 180, 20}, 50, 220, true);
}

TEST(a_skin_changed_between_parts_and_fog_changed_between_models_show)
{
    scene_entity entity = game_entity("o o");
    game.on_call = change_things_midway;
    COMPARE(at(entity, 0, 40, 0), at(BRUSH, 90, 0, -60), entity);
}

static void draw_the_model_again(engine_call call)
{
    static scene_entity *last;
    if (call == CALL_BODY_PART)
        last = engine.entity;
    if (call != CALL_BRUSH_OR_SPRITE)
        return;
    scene_entity *brush = engine.entity;
    engine.entity = last;
    engine.bones[0].rows[1][3] += 40;
    mrw_fake_client_render(MRW_RENDER_NORMAL);
    engine.entity = brush;
}

TEST(a_model_drawn_again_with_moved_bones_shows_twice)
{
    game.on_call = draw_the_model_again;
    COMPARE(game_entity("o"), at(BRUSH, 90, 0, -60));
}

TEST(entity_lights_are_chosen_at_the_entitys_own_origin)
{
    static picture dark;
    scene_entity entity = at(game_entity("o"), 2000, 0, 0);
    engine.camera.origin.x += 2000;
    shoot(&dark, true, &entity, 1);
    engine.lights[0] = (engine_point_light){{1990, 0, 30}, 40, {255, 0, 0}, 99, {0}};
    shoot(&drawn, true, &entity, 1);
    engine.camera.origin.x -= 2000;
    assert_true(count_different(&dark, &drawn, 4) > 300);
}

TEST(the_picture_survives_a_map_change_and_a_new_context)
{
    COMPARE(armed_player(0));
    mrw_interceptor_change_map(game.interceptor);
    mrw_fake_unload_all();
    scene_entity player = armed_player(3);
    COMPARE(player);
    static picture before;
    before = drawn;

    canvas_replace_context();
    model_engine_move_to(canvas.offscreen);
    game.context = &before;
    COMPARE(player);
    assert_int_equal(count_different(&before, &drawn, 0), 0);
}

/* One interceptor serves all the tests, since compiling is most of their time. */
static int start_map(void **state)
{
    (void)state;
    mrw_interceptor_change_map(game.interceptor);
    mrw_fake_unload_all();
    mrw_fake_reset_variables();
    memset(engine.lights, 0, sizeof engine.lights);
    engine.gl.Disable(GL_FOG);
    engine.view_model = NULL;
    engine.has_soft_sprites = false;
    engine.floor_at = NULL;
    game.on_call = NULL;
    return 0;
}

#define MAP_TEST(name) cmocka_unit_test_setup(name, start_map)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        MAP_TEST(players_keep_their_own_team_colors_light_and_weapons),
        MAP_TEST(a_match_of_counter_strike_is_one_run_with_its_shadows),
        MAP_TEST(a_planar_shadow_lies_on_the_floor_that_the_engine_found_last),
        MAP_TEST(a_soft_sprite_cuts_no_halo_out_of_the_model_behind_it),
        MAP_TEST(culling_is_decided_for_each_body_part_as_the_engine_does),
        MAP_TEST(every_render_mode_blends_in_order_with_brushes_and_sprites),
        MAP_TEST(skin_families_bodies_and_texture_companions_show),
        MAP_TEST(bone_weights_are_drawn_in_every_engine_and_follow_a_parent),
        MAP_TEST(a_glow_shell_uses_the_sprite_and_swirls_with_the_engines_time),
        MAP_TEST(a_distorted_model_is_lit_as_if_it_were_not),
        MAP_TEST(the_view_model_covers_a_nearer_wall_and_a_mirrored_one_is_not_culled),
        MAP_TEST(culling_and_fog_follow_the_triangle_api),
        MAP_TEST(exponential_fog_and_gamma_follow_the_engine_from_frame_to_frame),
        MAP_TEST(the_engine_s_raster_state_is_passed_on_and_shows),
        MAP_TEST(state_that_a_pass_cannot_hold_stays_with_the_engine),
        MAP_TEST(the_view_model_looks_as_it_would_in_a_world_of_its_field_of_view),
        MAP_TEST(a_light_keyed_to_an_entity_moves_to_it_before_it_shines),
        MAP_TEST(a_skin_changed_between_parts_and_fog_changed_between_models_show),
        MAP_TEST(a_model_drawn_again_with_moved_bones_shows_twice),
        MAP_TEST(entity_lights_are_chosen_at_the_entitys_own_origin),
        MAP_TEST(the_picture_survives_a_map_change_and_a_new_context),
    };
    bool xash = argc > 1 && strcmp(argv[1], "xash3d") == 0;
    canvas_open(2, (char *[]){argv[0], "osmesa-compatibility"});
    canvas_reset(NULL);
    game_open((game_options){xash ? MRW_SHADING_XASH3D : MRW_SHADING_GOLDSRC,
                             .offscreen = canvas.offscreen, .gives_render_api = true});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    game_close();
    canvas_close(NULL);
    return failures;
}
