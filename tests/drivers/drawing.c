/* Drivers that draw, or compile, otherwise than Mesa does. */
#include "scenes.h"

#include "pixel/crowd.h"

#include <stdio.h>
#include <string.h>

static GLint screen_framebuffer;

/* As far as corners can snap otherwise, with 16 places in a pixel. */
static void shift_masks(GLuint index, const GLfloat *box)
{
    GLfloat shift = gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) == screen_framebuffer ? 0 : 1 / 16.0f;
    canvas.gl.ViewportIndexedf(index, box[0] + shift, box[1] + shift, box[2], box[3]);
}

TEST(no_surface_hides_itself_with_only_four_subpixel_bits)
{
    screen_framebuffer = gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    PLAY(.claims = {{GL_SUBPIXEL_BITS, 4}}, .gl.ViewportIndexedfv = shift_masks);
    require_steep_surfaces_unhidden();
}

TEST(a_context_that_claims_no_profile_has_its_alpha_test_turned_off)
{
    picture expected = show_walled_scene();
    PLAY(.claims = {{GL_CONTEXT_PROFILE_MASK, 0}});
    canvas.gl.Enable(GL_ALPHA_TEST);
    canvas.gl.AlphaFunc(GL_GREATER, 0.5f);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, load_walled_scene());
    canvas.gl.Disable(GL_ALPHA_TEST);
    assert_picture(&expected, 0);
}

static void draw_only_from_array_0(GLenum mode, GLint first, GLsizei count)
{
    GLint enabled = 0;
    canvas.gl.GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
    if (enabled)
        canvas.gl.DrawArrays(mode, first, count);
}

TEST(the_obstacle_and_effects_are_drawn_where_only_array_0_makes_a_vertex)
{
    PLAY(.gl.DrawArrays = draw_only_from_array_0);
    show_walled_scene();
    mrw_preview *preview = mrw_preview_create(canvas.renderer, &test_error);
    mrw_preview_scene scene = {.viewport = {0, 0, CANVAS_SIDE, CANVAS_SIDE}, .obstacle = true};
    canvas_clear();
    assert_ok(preview && mrw_preview_draw(preview, &scene, &test_error) == MRW_PREVIEW_READY);
    mrw_preview_destroy(preview);
    canvas_read();
    assert_int_equal(canvas_count_covered(), 54 * 102);
}

/* Each declaration of one sampler defines a macro, by which a new main knows to use it. */
static void keep_every_sampler(GLuint shader, char *source)
{
    (void)shader;
    if (!strstr(source, "u_step["))
        return;
    char uses[2048] = "\n#undef main\nvoid main()\n{\nshaders_main();\n", line[256];
    for (char *place = source; (place = strstr(place, "\nuniform ")); place++) {
        char type[32], name[32], end;
        REQUIRE(sscanf(place, " uniform %31s %31[a-z_]%c", type, name, &end) == 3);
        if (end == '[')
            continue;
        snprintf(line, sizeof line, "\n#define KEEPS_%s", name);
        insert_at(source, strchr(place + 1, '\n'), line);
        size_t used = strlen(uses);
        snprintf(uses + used, sizeof uses - used,
                 "#ifdef KEEPS_%s\nif (width(%s) < 0) discard;\n#endif\n", name, name);
    }
    insert_at_top(source, "#define main shaders_main\n"
                          "int width(sampler2D s) { return textureSize(s, 0).x; }\n"
                          "int width(usampler2D s) { return textureSize(s, 0).x; }\n"
                          "int width(usamplerBuffer s) { return textureSize(s); }\n");
    insert_at(source, source + strlen(source), uses);
    insert_at(source, source + strlen(source), "}\n");
}

TEST(effects_are_drawn_by_a_compiler_that_keeps_unused_samplers)
{
    picture expected = show_walled_scene();
    PLAY(.edit_shader = keep_every_sampler);
    show_walled_scene();
    assert_picture(&expected, 0);
}

/* A stock image, magnified beyond the screen. */
static picture show_image(void)
{
    mrw_material_id material = mrw_material_create(canvas.renderer, "studio", &test_error);
    assert_ok(mrw_material_set_image(canvas.renderer, material, "uBaseTexture",
                                     "materials/masks/noise/coarse.png", &test_error));
    mrw_draw_desc draw = QUAD(.size = 2000);
    draw.materials = &material;
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    return canvas.picture;
}

static void lower_logarithms(GLuint shader, char *source)
{
    (void)shader;
    insert_at_top(source, "#define log2(x) (log2(x) - 4.7e-7)\n");
}

TEST(a_magnified_image_is_sharp_though_the_logarithm_of_1_is_below_0)
{
    picture expected = show_image();
    PLAY(.edit_shader = lower_logarithms);
    show_image();
    assert_picture(&expected, 0);
}

/* Harsher than any driver: a derivative is lost once a pixel has met any `if`. */
static void lose_late_derivatives(GLuint shader, char *source)
{
    (void)shader;
    insert_at_top(source, "bool branched = false;\n"
                          "#define if(condition) if ((branched = true) && (condition))\n"
                          "#define dFdx(value) (dFdx(value) * float(!branched))\n"
                          "#define dFdy(value) (dFdy(value) * float(!branched))\n");
}

static picture show_finished_crowd(void)
{
    static mrw_material_id materials[64];
    mrw_material_id finish =
        mrw_material_parse(canvas.renderer,
                           "{\"program\": \"weapon_finish\", \"params\": {\"uReflectivity\": 1,"
                           "\"uSphereMap\": {\"texture\": \"materials/masks/noise/coarse.png\"}}}",
                           &test_error);
    assert_ok(!mrw_material_is_null(finish));
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        materials[i] = finish;
    const draw_list *crowd = crowd_load();
    canvas_clear();
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    for (size_t i = 0; i < crowd->count; i++) {
        mrw_draw_desc draw = crowd->draws[i];
        draw.materials = materials;
        canvas_draw(&draw);
    }
    assert_ok(mrw_end_pass(canvas.renderer, &test_error));
    canvas_read();
    return canvas.picture;
}

TEST(a_finish_takes_its_derivatives_before_any_branch)
{
    picture expected = show_finished_crowd();
    PLAY(.edit_shader = lose_late_derivatives);
    show_finished_crowd();
    assert_picture(&expected, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(no_surface_hides_itself_with_only_four_subpixel_bits),
        DRIVER_TEST(a_context_that_claims_no_profile_has_its_alpha_test_turned_off),
        DRIVER_TEST(the_obstacle_and_effects_are_drawn_where_only_array_0_makes_a_vertex),
        DRIVER_TEST(effects_are_drawn_by_a_compiler_that_keeps_unused_samplers),
        DRIVER_TEST(a_magnified_image_is_sharp_though_the_logarithm_of_1_is_below_0),
        DRIVER_TEST(a_finish_takes_its_derivatives_before_any_branch),
    };
    return CANVAS_RUN(tests, argc, argv);
}
