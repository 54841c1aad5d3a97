/* A host's textures share draw calls, and are sampled as if each were bound alone. */
#include "gl_state.h"
#include "quads.h"

#define SKIN_COUNT 64
#define TEXTURE_MAX_ANISOTROPY 0x84FE

typedef struct filter {
    GLint minification;
    GLfloat anisotropy;
} filter;

static const filter filters[] = {{GL_NEAREST, 1},
                                 {GL_LINEAR, 1},
                                 {GL_LINEAR_MIPMAP_LINEAR, 1},
                                 {GL_LINEAR, 16},
                                 {GL_LINEAR_MIPMAP_LINEAR, 8}};

static mrw_host_skin skins[SKIN_COUNT];
static mrw_transform places[SKIN_COUNT];
static mrw_draw_desc draws[SKIN_COUNT];
static const draw_list grid = {draws, SKIN_COUNT};

/* Stripes in a colour of its own. Every other one has sides that are no powers of two. */
static GLuint striped_texture(uint32_t number, filter sampling)
{
    static uint8_t rgba[64 * 64][4];
    const uint32_t side = number % 2 ? 48 : 64;
    for (uint32_t i = 0; i < side * side; i++) {
        rgba[i][0] = (uint8_t)(number * 4);
        rgba[i][1] = i % side / 5 % 2 ? 255 : 0;
        rgba[i][2] = i / side / 3 % 2 ? 255 : 0;
        rgba[i][3] = 255;
    }
    GLuint texture = host_texture(rgba[0], side, side, sampling.minification);
    canvas.gl.BindTexture(GL_TEXTURE_2D, texture);
    canvas.gl.TexParameterf(GL_TEXTURE_2D, TEXTURE_MAX_ANISOTROPY, sampling.anisotropy);
    canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

/* Squashed, so that anisotropy shows. */
static void load_grid(filter sampling)
{
    const mrw_draw_desc square = QUAD(.color = WHITE);
    for (uint32_t i = 0; i < SKIN_COUNT; i++) {
        skins[i] = (mrw_host_skin){.texture = striped_texture(i, sampling)};
        places[i] = moved_to((float)(i % 8 * 16) - 56, (float)(i >> 3) * 16 - 56, 0);
        places[i].rows[1][1] = 0.375f;
        draws[i] = square;
        draws[i].bones = &places[i];
        draws[i].host_skins = &skins[i];
    }
}

static bool indexes_samplers(void)
{
    return canvas.gl.version >= 43 && !canvas.variant.only_gl33;
}

static uint64_t draw_calls(void)
{
    return mrw_get_stats(canvas.renderer)->draw_calls;
}

static void require_the_picture_of_single_binds(void)
{
    canvas_frame(MRW_SCHEDULE_IMMEDIATE, canvas_draw_list, &grid);
    const picture alone = canvas.picture;
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &grid);
    assert_picture(&alone, 0);
}

TEST(skins_merge_under_every_filter_and_nothing_is_copied)
{
    picture last = {0};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        load_grid(filters[i]);
        require_the_picture_of_single_binds();
        if (indexes_samplers())
            assert_in_range(draw_calls(), 3, 5);
        else
            assert_int_equal(draw_calls(), SKIN_COUNT);
        assert_true(canvas_count_different(&last, 0) > 0);
        last = canvas.picture;
        /* The least that vertices and indices take. */
        assert_in_range(mrw_get_gpu_bytes(canvas.renderer), 1, 600 << 10);
    }
}

TEST(a_skin_that_comes_back_takes_no_second_slot)
{
    load_grid(filters[4]);
    for (uint32_t i = 0; i < SKIN_COUNT; i++)
        draws[i].host_skins = &skins[i * 5 % 12];
    require_the_picture_of_single_binds();
    assert_int_equal(draw_calls(), indexes_samplers() ? 1 : SKIN_COUNT);
}

TEST(without_sampler_arrays_each_skin_is_bound_alone)
{
    load_grid(filters[4]);
    mrw_set_sampler_arrays(canvas.renderer, false);
    require_the_picture_of_single_binds();
    mrw_set_sampler_arrays(canvas.renderer, true);
    assert_int_equal(draw_calls(), SKIN_COUNT);
}

TEST(every_unit_that_they_took_is_given_back)
{
    static state_snapshot before;
    create_hostile_objects();
    load_grid(filters[4]);
    require_the_picture_of_single_binds();
    const picture expected = canvas.picture;
    canvas.pass.viewport = (mrw_rectangle){0, 0, CANVAS_SIDE, CANVAS_SIDE};
    canvas_clear();
    for (size_t i = 0; i < state_group_count; i++)
        state_groups[i](true);
    take_snapshot(&before);
    canvas_pass(canvas_draw_list, &grid);
    require_state(&before);
    for (size_t i = state_group_count; i-- > 0;)
        state_groups[i](false);
    canvas_read();
    assert_picture(&expected, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(skins_merge_under_every_filter_and_nothing_is_copied),
        CANVAS_TEST(a_skin_that_comes_back_takes_no_second_slot),
        CANVAS_TEST(without_sampler_arrays_each_skin_is_bound_alone),
        CANVAS_TEST(every_unit_that_they_took_is_given_back),
    };
    return CANVAS_RUN(tests, argc, argv);
}
