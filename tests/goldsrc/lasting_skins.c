/* Without sampler arrays, a host's skin that lasts is copied into the skin pages if that cannot
 * change the picture. */
#include "pixel/quads.h"

#include <stdlib.h>

#define COUNT 3

/* Three models with a host skin each. Their sizes are odd, and their texels repeat. */
typedef struct row {
    mrw_host_skin skins[COUNT];
    mrw_draw_desc draws[COUNT];
} row;

static GLuint noisy_texture(uint32_t width, uint32_t height, GLint filter)
{
    static uint32_t seed;
    uint8_t *rgba = malloc((size_t)width * height * 4);
    REQUIRE(rgba);
    for (size_t i = 0; i < (size_t)width * height * 4; i++)
        rgba[i] = i % 4 == 3 ? 255 : (uint8_t)(test_random(&seed) >> 24);
    GLuint texture = host_texture(rgba, width, height, filter);
    free(rgba);
    return texture;
}

/* Four `repeats` shrink each skin to a whole mipmap level. Between two, a driver's logarithm may be
 * rough. */
static void set_up(row *scene, GLint filter, int16_t repeats)
{
    static const uint32_t sizes[COUNT][2] = {{16, 16}, {13, 16}, {32, 10}};
    mrw_set_sampler_arrays(canvas.renderer, false);
    for (int i = 0; i < COUNT; i++) {
        scene->skins[i] =
            (mrw_host_skin){.texture = noisy_texture(sizes[i][0], sizes[i][1], filter)};
        scene->draws[i] =
            QUAD(.x = (float)i * 42 - 42, .size = 40, .texels = {-1, -1, repeats, repeats});
        scene->draws[i].host_skins = &scene->skins[i];
    }
}

/* Returns the number of draw calls. */
static uint64_t show(row *scene, bool lasting)
{
    for (int i = 0; i < COUNT; i++)
        scene->skins[i].lasting = lasting;
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &(draw_list){scene->draws, COUNT});
    return mrw_get_stats(canvas.renderer)->draw_calls;
}

static void require_same_picture(row *scene, uint64_t draw_calls, int tolerance)
{
    assert_int_equal(show(scene, false), COUNT);
    picture bound = canvas.picture;
    assert_int_equal(show(scene, true), draw_calls);
    assert_picture(&bound, tolerance);
}

TEST(lasting_skins_share_a_draw_call_and_look_the_same)
{
    row scene;
    set_up(&scene, GL_LINEAR, 1);
    require_same_picture(&scene, 1, 3);
}

TEST(the_hosts_own_mipmaps_are_copied)
{
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_BY_FLAG});
    row scene;
    set_up(&scene, GL_LINEAR_MIPMAP_LINEAR, 4);
    const mrw_gl_api *gl = &canvas.gl;
    uint8_t white[8][8][4];
    for (size_t i = 0; i < sizeof white; i++)
        (&white[0][0][0])[i] = 255;
    gl->BindTexture(GL_TEXTURE_2D, scene.skins[0].texture);
    gl->TexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, white);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    require_same_picture(&scene, 1, 3);
}

static void set_on_each(const row *scene, GLenum name, GLfloat value)
{
    for (int i = 0; i < COUNT; i++) {
        canvas.gl.BindTexture(GL_TEXTURE_2D, scene->skins[i].texture);
        canvas.gl.TexParameterf(GL_TEXTURE_2D, name, value);
    }
    canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
}

TEST(skins_that_are_sampled_in_another_way_are_bound_as_they_are)
{
    static const struct {
        GLenum name;
        GLfloat value;
    } cases[] = {
        {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
        {GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT},
        {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
        {GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST},
        {GL_TEXTURE_LOD_BIAS, 1},
        {GL_TEXTURE_BASE_LEVEL, 1},
        {GL_TEXTURE_MAX_LEVEL, 1},
        {GL_TEXTURE_MIN_LOD, 2},
        {GL_TEXTURE_MAX_LOD, 1},
        {GL_TEXTURE_SWIZZLE_R, GL_BLUE},
        {GL_TEXTURE_MAX_ANISOTROPY_EXT, 8},
    };
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_BY_FLAG});
    for (size_t i = 0; i < COUNT_OF(cases) - !canvas.gl.EXT_texture_filter_anisotropic; i++) {
        row scene;
        set_up(&scene, GL_LINEAR_MIPMAP_LINEAR, 4);
        set_on_each(&scene, cases[i].name, cases[i].value);
        require_same_picture(&scene, COUNT, 0);
    }
}

TEST(a_skin_that_drops_its_anisotropy_merges_and_looks_as_if_it_had_none)
{
    if (!canvas.gl.EXT_texture_filter_anisotropic)
        skip();
    canvas_use((mrw_renderer_desc){.mipmaps = MRW_MIPMAPS_BY_FLAG});
    row scene;
    set_up(&scene, GL_LINEAR_MIPMAP_LINEAR, 4);
    show(&scene, false);
    picture trilinear = canvas.picture;
    set_on_each(&scene, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    for (int i = 0; i < COUNT; i++)
        scene.skins[i].drops_anisotropy = true;
    assert_int_equal(show(&scene, true), 1);
    assert_picture(&trilinear, 3);
}

TEST(a_renderer_without_mipmaps_binds_a_skin_that_has_them)
{
    row scene;
    set_up(&scene, GL_LINEAR_MIPMAP_LINEAR, 4);
    require_same_picture(&scene, COUNT, 0);
}

TEST(a_copy_shows_the_old_pixels_until_it_is_forgotten)
{
    mrw_draw_desc draw = QUAD(.size = 16);
    draw.host_skins = &(mrw_host_skin){plain_texture(RED), .lasting = true};
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    canvas.gl.BindTexture(GL_TEXTURE_2D, draw.host_skins->texture);
    canvas.gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            (const uint8_t[]){BLUE.r, BLUE.g, BLUE.b, 255});
    canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    assert_color(0, 0, fully_lit(RED));

    uint64_t bytes = mrw_get_gpu_bytes(canvas.renderer);
    mrw_forget_host_skins(canvas.renderer);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    assert_color(0, 0, fully_lit(BLUE));
    assert_int_equal(mrw_get_gpu_bytes(canvas.renderer), bytes);
}

static void forget_between(const void *draws)
{
    canvas_draw(draws);
    mrw_forget_host_skins(canvas.renderer);
    canvas_draw((const mrw_draw_desc *)draws + 1);
}

TEST(forgetting_draws_what_is_queued_before_its_tile_is_reused)
{
    mrw_draw_desc draws[] = {QUAD(.x = -20), QUAD(.x = 20)};
    draws[0].host_skins = &(mrw_host_skin){plain_texture(RED), .lasting = true};
    draws[1].host_skins = &(mrw_host_skin){plain_texture(GREEN), .lasting = true};
    canvas_frame(MRW_SCHEDULE_MERGED, forget_between, draws);
    assert_color(-20, 0, fully_lit(RED));
    assert_color(20, 0, fully_lit(GREEN));
}

TEST(another_name_for_a_copied_texture_is_not_shown_the_copy)
{
    mrw_draw_desc first = QUAD(.size = 16), second = first;
    first.host_skins = &(mrw_host_skin){plain_texture(RED), .lasting = true};
    second.host_skins = &(mrw_host_skin){plain_texture(GREEN), .lasting = true};
    second.bones = (mrw_transform[]){moved_to(30, 0, 0)};
    SHOW(first, second);
    assert_color(0, 0, fully_lit(RED));
    assert_color(30, 0, fully_lit(GREEN));
}

TEST(a_gray_skin_stays_gray)
{
    if (canvas.variant.profile == MRW_GL_PROFILE_CORE)
        return;
    row scene;
    set_up(&scene, GL_LINEAR, 1);
    canvas.gl.BindTexture(GL_TEXTURE_2D, scene.skins[0].texture);
    canvas.gl.TexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE8, 4, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                         (const uint8_t[]){40, 90, 200, 120});
    canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
    require_same_picture(&scene, 1, 3);
}

TEST(copying_ignores_and_keeps_the_hosts_pixel_store)
{
    row scene;
    set_up(&scene, GL_LINEAR, 1);
    show(&scene, false);
    picture bound = canvas.picture;

    const mrw_gl_api *gl = &canvas.gl;
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 77);
    for (int i = 0; i < COUNT; i++)
        scene.skins[i].lasting = true;
    canvas_clear();
    canvas_pass(canvas_draw_list, &(draw_list){scene.draws, COUNT});
    GLint length = 0, bound_buffer = 0;
    gl->GetIntegerv(GL_PACK_ROW_LENGTH, &length);
    gl->GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &bound_buffer);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->DeleteBuffers(1, &buffer);
    assert_true(length == 77 && bound_buffer == (GLint)buffer);
    canvas_read();
    assert_picture(&bound, 3);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(lasting_skins_share_a_draw_call_and_look_the_same),
        CANVAS_TEST(the_hosts_own_mipmaps_are_copied),
        CANVAS_TEST(skins_that_are_sampled_in_another_way_are_bound_as_they_are),
        CANVAS_TEST(a_skin_that_drops_its_anisotropy_merges_and_looks_as_if_it_had_none),
        CANVAS_TEST(a_renderer_without_mipmaps_binds_a_skin_that_has_them),
        CANVAS_TEST(a_copy_shows_the_old_pixels_until_it_is_forgotten),
        CANVAS_TEST(forgetting_draws_what_is_queued_before_its_tile_is_reused),
        CANVAS_TEST(another_name_for_a_copied_texture_is_not_shown_the_copy),
        CANVAS_TEST(a_gray_skin_stays_gray),
        CANVAS_TEST(copying_ignores_and_keeps_the_hosts_pixel_store),
    };
    return CANVAS_RUN(tests, argc, argv);
}
