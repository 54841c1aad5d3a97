/* Drivers and hosts that are hard on Marrow's buffers and textures. */
#include "scenes.h"

#include "pixel/crowd.h"

#include <math.h>
#include <string.h>

static picture show(const draw_list *scene)
{
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, scene);
    return canvas.picture;
}

/* Squares of one pixel, each with four vertices of its own, in rows of 100 from the lower left. */
static mrw_draw_desc load_tiles(uint32_t count, uint32_t skin_side)
{
    static sample_corner corners[6000][6];
    const sample_texture skin = {
        .width = skin_side, .height = skin_side, .palette = &GREEN, .palette_count = 1};
    REQUIRE(count <= COUNT_OF(corners));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % 100, y = i / 100;
        quad_corners(&(quad){(float)x - 59.5f, (float)y - 59.5f, .size = 1}, &skin, corners[i]);
    }
    sample_mesh mesh = {corners[0], count * 2, 0};
    sample_submodel submodel = {.meshes = &mesh, .mesh_count = 1};
    sample_body_part part = {.submodels = &submodel, .submodel_count = 1};
    return load_model((sample_model){
        .body_parts = &part, .body_part_count = 1, .textures = &skin, .texture_count = 1});
}

static int allocations_left; /* the one that takes the last fails */
static bool is_out_of_memory;
static int failed_textures;

static bool allocation_fails(void)
{
    bool fails = --allocations_left == 0;
    is_out_of_memory |= fails;
    return fails;
}

static GLenum get_error(void)
{
    bool was = is_out_of_memory;
    is_out_of_memory = false;
    return was ? GL_OUT_OF_MEMORY : canvas.gl.GetError();
}

/* As in Mesa, the old storage is gone too. */
static void allocate_buffer(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    canvas.gl.BufferData(target, allocation_fails() ? 0 : size, data, usage);
}

/* As in Mesa, it reports its width all the same. */
static void allocate_layers(GLenum target, GLint level, GLint stored, GLsizei width, GLsizei height,
                            GLsizei layers, GLint border, GLenum format, GLenum type,
                            const void *data)
{
    bool fails = allocation_fails();
    failed_textures += fails;
    canvas.gl.TexImage3D(target, level, stored, width, fails ? 1 : height, layers, border, format,
                         type, data);
}

/* Returns whether the large model's draw made as many allocations. */
static bool survives_failure(int allocation, bool only_gl33)
{
    allocations_left = 0;
    PLAY(.gl = {.GetError = get_error,
                .BufferData = allocate_buffer,
                .TexImage3D = allocate_layers},
         .backend.only_gl33 = only_gl33);
    mrw_draw_desc small = QUAD(.y = 40, .color = RED), large = load_tiles(6000, 1100);
    picture before = show(DRAWS(small));

    canvas_clear();
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    canvas_draw(&small);
    allocations_left = allocation;
    bool drawn = mrw_draw(canvas.renderer, &large, &test_error), failed = allocations_left <= 0;
    allocations_left = 0;
    assert_int_equal(drawn ? MRW_OK : test_error.code, failed ? MRW_ERROR_OUT_OF_MEMORY : MRW_OK);
    assert_ok(mrw_end_pass(canvas.renderer, &test_error));
    canvas_read();
    if (failed)
        assert_picture(&before, 0);

    show(DRAWS(small, large));
    assert_int_equal(canvas_count_covered(), 16 * 16 + 6000);
    assert_color(0, 40, fully_lit(RED));
    assert_color(39, -1, fully_lit(GREEN));
    return failed;
}

TEST(a_draw_that_runs_out_of_memory_fails_and_spoils_no_other)
{
    for (int only_gl33 = 0; only_gl33 < 2; only_gl33++) {
        int allocation = 1;
        failed_textures = 0;
        while (survives_failure(allocation, only_gl33))
            allocation++;
        assert_in_range(failed_textures, 1, allocation - 2); /* and a buffer failed */
    }
}

TEST(the_hosts_own_error_fails_no_draw_and_is_still_there_afterwards)
{
    PLAY(.gl = {0});
    canvas_clear();
    canvas.gl.Enable(GL_NONE);
    canvas_pass(canvas_draw_list, load_walled_scene());
    assert_int_equal(canvas.gl.GetError(), GL_INVALID_ENUM);
    canvas_read();
    assert_true(count_green() > 1000);
}

static void lose_base_vertex(GLuint shader, char *source)
{
    (void)shader;
    replace_all(source, "gl_VertexID", "(gl_VertexID & 0xFFFF)");
}

TEST(runs_are_drawn_per_packet_where_the_vertex_id_lacks_the_base_vertex)
{
    canvas_frame(MRW_SCHEDULE_PER_PACKET, canvas_draw_list, crowd_load());
    picture expected = canvas.picture;
    PLAY(.edit_shader = lose_base_vertex, .backend.only_gl33 = true);
    show(crowd_load());
    assert_true(mrw_get_stats(canvas.renderer)->unmerged_runs > 0);
    assert_picture(&expected, 2);
}

static void wrap_fetches(GLuint shader, char *source)
{
    (void)shader;
    replace_all(source, "texelFetch(", "fetch(");
    insert_at_top(source,
                  "uvec4 fetch(usamplerBuffer s, int i) { return texelFetch(s, i & 32767); }\n"
                  "vec4 fetch(sampler2DArray s, ivec3 p, int l) { return texelFetch(s, p, l); }\n");
}

TEST(geometry_is_whole_where_a_buffer_texture_wraps_at_half_its_claimed_size)
{
    PLAY(.claims = {{GL_MAX_TEXTURE_BUFFER_SIZE, 65536}}, .edit_shader = wrap_fetches,
         .backend.only_gl33 = true);
    show(DRAWS(load_tiles(100, 1)));
    assert_int_equal(mrw_get_stats(canvas.renderer)->unmerged_runs, 0);
    assert_int_equal(canvas_count_covered(), 100);
    show(DRAWS(load_tiles(6000, 1)));
    assert_int_equal(canvas_count_covered(), 6000);
}

static GLuint textures_of_buffers[4096];
static int detachments;

static void note_attachment(GLenum target, GLenum format, GLuint buffer)
{
    REQUIRE(buffer < COUNT_OF(textures_of_buffers));
    textures_of_buffers[buffer] = (GLuint)gl_integer(GL_TEXTURE_BINDING_BUFFER);
    canvas.gl.TexBuffer(target, format, buffer);
}

static void resize_and_detach(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    GLint old_size = 0, buffer = gl_integer(target), bound = gl_integer(GL_TEXTURE_BINDING_BUFFER);
    canvas.gl.GetBufferParameteriv(target, GL_BUFFER_SIZE, &old_size);
    canvas.gl.BufferData(target, size, data, usage);
    if (old_size == 0 || old_size == size || !textures_of_buffers[buffer])
        return;
    detachments++;
    canvas.gl.BindTexture(GL_TEXTURE_BUFFER, textures_of_buffers[buffer]);
    canvas.gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, 0);
    canvas.gl.BindTexture(GL_TEXTURE_BUFFER, (GLuint)bound);
}

TEST(a_buffer_may_grow_though_its_texture_does_not_follow)
{
    PLAY(.gl = {.TexBuffer = note_attachment, .BufferData = resize_and_detach},
         .backend.only_gl33 = true);
    static mrw_draw_desc draws[500];
    draws[0] = QUAD(.y = 40, .color = RED);
    show(&(draw_list){draws, 1});
    for (size_t i = 1; i < COUNT_OF(draws); i++)
        draws[i] = i == 1 ? load_tiles(6000, 1) : draws[0];
    show(&(draw_list){draws, COUNT_OF(draws)});
    assert_true(detachments > 0);
    assert_int_equal(canvas_count_covered(), 16 * 16 + 6000);
}

/* As a GPU does: only where the level is left to the sampler. llvmpipe's own ignores that. */
static void force_anisotropy(GLuint shader, char *source)
{
    if (!is_vertex_shader(shader))
        insert_at_top(source, "vec4 spread(sampler2D s, vec2 p) { return texture(s, p); }\n"
                              "vec4 spread(sampler2DArray s, vec3 p)\n"
                              "{\n"
                              "    vec3 along = dFdx(p) / 4.0;\n"
                              "    return mix(texture(s, p - along), texture(s, p + along), 0.5);\n"
                              "}\n"
                              "#define texture spread\n");
}

TEST(anisotropy_that_a_control_panel_forces_does_not_bleed_between_skins)
{
    picture expected = show(crowd_load());
    PLAY(.edit_shader = force_anisotropy);
    show(crowd_load());
    assert_picture(&expected, 2);
}

static int skins_read;

static void count_read(GLenum target, GLint level, GLenum format, GLenum type, void *pixels)
{
    skins_read++;
    canvas.gl.GetTexImage(target, level, format, type, pixels);
}

static const GLubyte *claim_gl46(GLenum name)
{
    return name == GL_VERSION ? (const GLubyte *)"4.6" : canvas.gl.GetString(name);
}

static const GLubyte *hide_anisotropy(GLenum name, GLuint index)
{
    const GLubyte *extension = canvas.gl.GetStringi(name, index);
    return strstr((const char *)extension, "anisotropic") ? (const GLubyte *)"GL_hidden"
                                                          : extension;
}

TEST(a_hosts_anisotropic_skin_is_not_copied_on_gl46_without_the_extension)
{
    PLAY(.gl = {.GetString = claim_gl46, .GetStringi = hide_anisotropy, .GetTexImage = count_read},
         .backend.only_gl33 = true);
    for (GLint anisotropy = 2; anisotropy >= 1; anisotropy--) {
        mrw_draw_desc draw = QUAD(.color = RED);
        mrw_host_skin skin = {host_texture((uint8_t[]){1, 2, 3, 255}, 1, 1, GL_LINEAR),
                              .lasting = true};
        canvas.gl.BindTexture(GL_TEXTURE_2D, skin.texture);
        canvas.gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
        draw.host_skins = &skin;
        show(DRAWS(draw));
        assert_int_equal(skins_read, anisotropy == 1);
    }
}

/* What a driver would make of such a corner is its own affair, so none may reach it. */
TEST(a_model_with_a_bone_that_is_not_finite_is_not_submitted)
{
    const float numbers[] = {NAN, INFINITY, 0};
    mrw_draw_desc draw = QUAD(.color = RED);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        mrw_transform bone = moved_to(numbers[i], 0, 0);
        draw.bones = &bone;
        show(DRAWS(draw));
        assert_int_equal(mrw_get_stats(canvas.renderer)->triangles_submitted,
                         isfinite(numbers[i]) ? 2 : 0);
    }
}

TEST(a_host_that_counts_its_texture_names_overwrites_none_of_marrows)
{
    canvas_replace_context();
    PLAY(.backend.first_texture_name = 1 << 20);
    const draw_list *scene = load_walled_scene();
    picture expected = show(scene);
    for (GLuint name = 1; name <= 100; name++) {
        assert_false(canvas.gl.IsTexture(name));
        canvas.gl.BindTexture(GL_TEXTURE_2D, name);
        canvas.gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    show(scene);
    assert_picture(&expected, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(a_draw_that_runs_out_of_memory_fails_and_spoils_no_other),
        DRIVER_TEST(the_hosts_own_error_fails_no_draw_and_is_still_there_afterwards),
        DRIVER_TEST(runs_are_drawn_per_packet_where_the_vertex_id_lacks_the_base_vertex),
        DRIVER_TEST(geometry_is_whole_where_a_buffer_texture_wraps_at_half_its_claimed_size),
        DRIVER_TEST(a_buffer_may_grow_though_its_texture_does_not_follow),
        DRIVER_TEST(anisotropy_that_a_control_panel_forces_does_not_bleed_between_skins),
        DRIVER_TEST(a_hosts_anisotropic_skin_is_not_copied_on_gl46_without_the_extension),
        DRIVER_TEST(a_model_with_a_bone_that_is_not_finite_is_not_submitted),
        DRIVER_TEST(a_host_that_counts_its_texture_names_overwrites_none_of_marrows),
    };
    return CANVAS_RUN(tests, argc, argv);
}
