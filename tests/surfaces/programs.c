/* A host's own programs. */
#include "materials.h"

static bool add_program(const char *name, const char *keys, const char *vertex,
                        const char *fragment)
{
    mrw_program_desc desc = {.manifest = json("{'version': 1, 'program': '%s', %s}", name, keys),
                             .vertex = vertex,
                             .fragment = fragment};
    return mrw_register_program(canvas.renderer, &desc, &test_error) != NULL;
}

/* Marrow's own GLSL has variables of these names too. */
static const char STAMP_KEYS[] =
    "'parameters': {'amount': {'type': 'scalar', 'default': 1}, 'color': {'type': 'vec4'},"
    "'image': {'type': 'texture', 'default': 'stamp.png'}, 'speed': {'type': 'scalar'}}";
static const char STAMP[] = "vec4 shade(Fragment fragment)\n"
                            "{\n"
                            "    vec4 stamp = sample_image(image, fragment.place) * color;\n"
                            "    return vec4(mix(fragment.base.rgb, stamp.rgb, amount + speed * "
                            "TIME) * fragment.light, 1.0);\n"
                            "}";

TEST(a_program_reads_its_parameters_and_keeps_its_place_among_other_meshes)
{
    assert_ok(add_program("stamp", STAMP_KEYS, NULL, STAMP));
    save_plain_image("stamp.png", (texel){40, 240, 100, 255});
    canvas.pass.time = 2;
    canvas.pass.fog = (mrw_fog){MRW_FOG_LINEAR, {0, 0, 1}, .start = 0, .end = 500};
    /* Coplanar, so each hides the right half of the one before. */
    const quad squares[] = {{.x = 0, .color = RED},
                            {.x = 8, .color = GREEN},
                            {.x = 16, .color = BLUE},
                            {.x = 24, .color = RED},
                            {.x = 32, .color = GREEN}};
    mrw_draw_desc draw = load_quads(squares, COUNT_OF(squares));
    draw.materials = (mrw_material_id[]){
        material_of("stamp", "'color': [1, 0.5, 1, 1]"),
        {0},
        material_of("stamp", "'color': [1, 1, 1, 1], 'amount': 0.1, 'speed': 0.2"),
        material_of("studio", "'uBaseTint': [0, 1, 1, 1]"),
        material_of("stamp", "'amount': 0"),
    };
    SHOW(draw);
    const color expected[] = {{40, 120, 100},
                              color_of(GREEN),
                              mixed(color_of(BLUE), (color){40, 240, 100}, 0.5),
                              {0, 30, 10},
                              color_of(GREEN)};
    for (int i = 0; i < 5; i++)
        assert_color(i * 8 - 4, 0, mixed(in_full_light(expected[i]), (color){0, 0, 255}, 0.2));
}

/* It shifts the mesh by where its second bone stands, which no vertex of the mesh hangs from. */
static const char SHIFT[] =
    "vec3 move_vertex(Vertex vertex, Packet packet, vec3 world)\n"
    "{\n"
    "    return world + uReach * (vec4(0, 0, 0, 1) * load_bone(packet.bones, 1u));\n"
    "}";
static const char NEGATIVE[] = "vec4 shade(Fragment fragment)\n"
                               "{\n"
                               "    return vec4(1.0 - fragment.base.rgb, 1.0);\n"
                               "}";

TEST(a_program_that_extends_studio_moves_vertices_and_has_every_effect)
{
    assert_ok(add_program("shift",
                          "'extends': 'studio', 'parameters': {'uReach': {'type': 'scalar'}}",
                          SHIFT, NEGATIVE));
    save_image("halves.png", (image){2, 1, (texel[]){{255, 0, 0, 255}, {0, 0, 0, 255}}});
    const quad squares[] = {{.color = RED}, {.bone = 1, .faces_away = true}};
    mrw_draw_desc draw = load_quads(squares, COUNT_OF(squares));
    draw.bones = (mrw_transform[]){moved_to(0, 0, 0), moved_to(20, 10, 0)};
    draw.materials = (mrw_material_id[]){
        material_of("shift", "'uReach': 2, 'uBaseTint': [0.5, 1, 1, 1], 'uDissolve': 0.5,"
                             "'uDissolveMap': {'texture': 'halves.png'}, 'uOutlineMode': 1,"
                             "'uOutlineWidth': 2, 'uOutlineColor': [0, 1, 0, 1]"),
        {0}};
    SHOW(draw);
    assert_empty(0, 0);
    assert_color(36, 20, ((color){155, 225, 245}));
    assert_empty(45, 20);
    assert_color(31, 20, ((color){0, 255, 0}));
    assert_color(40, 20, ((color){0, 255, 0}));
}

static const char BROKEN[] = "vec4 shade(Fragment fragment)\n"
                             "{\n"
                             "    return uMissing;\n"
                             "}";

TEST(a_program_that_does_not_compile_is_refused_with_its_own_line)
{
    assert_fails(add_program("broken", "'parameters': {}", NULL, BROKEN), MRW_ERROR_PROGRAM,
                 "program broken: a fragment shader did not compile: 0:3(");
    assert_contains(test_error.message, "uMissing");
    assert_fails(add_program("broken", "'parameters': {}", NULL, "// nothing"), MRW_ERROR_PROGRAM,
                 "shade");
    assert_fails(add_program("broken", "'parameters': {}", "\nwrong", NEGATIVE), MRW_ERROR_PROGRAM,
                 "a vertex shader did not compile: 0:2(");
    assert_null(mrw_find_program(canvas.renderer, "broken", NULL));

    assert_ok(add_program("broken", "'parameters': {}", NULL, NEGATIVE));
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list,
                 DRAWS(with_material(QUAD(.color = RED), material_of("broken", ""))));
    assert_color(0, 0, ((color){55, 225, 245}));
}

TEST(a_program_that_fails_only_when_it_is_drawn_leaves_the_stock_look)
{
    mrw_context_lost(canvas.renderer);
    assert_ok(add_program("late", "'parameters': {}", NULL, BROKEN));
    assert_ok(
        mrw_set_backend(canvas.renderer, mrw_offscreen_get_backend(canvas.offscreen), &test_error));
    SHOW(QUAD(.x = -20, .color = GREEN),
         with_material(QUAD(.color = RED), material_of("late", "")));
    assert_color(-20, 0, fully_lit(GREEN));
    assert_color(0, 0, fully_lit(RED));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_program_reads_its_parameters_and_keeps_its_place_among_other_meshes),
        CANVAS_TEST(a_program_that_extends_studio_moves_vertices_and_has_every_effect),
        CANVAS_TEST(a_program_that_does_not_compile_is_refused_with_its_own_line),
        CANVAS_TEST(a_program_that_fails_only_when_it_is_drawn_leaves_the_stock_look),
    };
    return MATERIALS_RUN("programs", tests, argc, argv);
}
