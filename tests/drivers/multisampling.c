/* Effects, overlays and screenshots on drivers that are strict, or short, with samples. */
#include "scenes.h"

#ifdef WITH_PLUGIN
#include "client/screenshot.h"
#endif

static int refusals;

static GLint attachment_bits(GLenum target, GLenum attachment, GLenum size)
{
    GLint bits = 0;
    canvas.gl.GetFramebufferAttachmentParameteriv(target, attachment, size, &bits);
    return bits;
}

static bool either_has_samples(void)
{
    GLuint drawn = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)gl_integer(GL_READ_FRAMEBUFFER_BINDING));
    bool read_has = gl_integer(GL_SAMPLES) > 0;
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn);
    return read_has || gl_integer(GL_SAMPLES) > 0;
}

static bool color_formats_differ(void)
{
    GLenum alpha = GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE;
    return attachment_bits(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, alpha) !=
           attachment_bits(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, alpha);
}

typedef enum copies {
    MOVED_OR_CONVERTED_SAMPLES,
    DEPTH_INTO_A_STENCIL,
    EVERY_COPY
} copies;

static copies refused;

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield buffers, GLenum filter)
{
    bool refuses = refused == EVERY_COPY;
    if (refused == MOVED_OR_CONVERTED_SAMPLES)
        refuses =
            either_has_samples() && (x0 != to_x0 || y0 != to_y0 ||
                                     (buffers & GL_COLOR_BUFFER_BIT && color_formats_differ()));
    if (refused == DEPTH_INTO_A_STENCIL)
        refuses = attachment_bits(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                  GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    refusals += refuses;
    if (refuses)
        raise_invalid_operation();
    else
        canvas.gl.BlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, buffers, filter);
}

static void play_refusing(copies kind)
{
    refused = kind;
    refusals = 0;
    PLAY(.gl.BlitFramebuffer = blit);
}

TEST(a_mask_grows_though_samples_cannot_be_copied_to_another_place)
{
    picture expected = show_walled_scene();
    play_refusing(MOVED_OR_CONVERTED_SAMPLES);
    canvas_frame(MRW_SCHEDULE_IMMEDIATE, canvas_draw_list, load_walled_scene());
    assert_int_equal(mrw_get_stats(canvas.renderer)->early_masks, 2);
    assert_picture(&expected, 0);
}

typedef struct screen {
    GLuint framebuffer, storage[2], previous;
} screen;

/* Binds a multisampled screen of this format, with no stencil. */
static screen open_screen(GLenum color_format)
{
    screen made = {.previous = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING)};
    canvas.gl.GenFramebuffers(1, &made.framebuffer);
    canvas.gl.BindFramebuffer(GL_FRAMEBUFFER, made.framebuffer);
    canvas.gl.GenRenderbuffers(2, made.storage);
    for (int i = 0; i < 2; i++) {
        canvas.gl.BindRenderbuffer(GL_RENDERBUFFER, made.storage[i]);
        canvas.gl.RenderbufferStorageMultisample(
            GL_RENDERBUFFER, 4, i ? GL_DEPTH_COMPONENT24 : color_format, CANVAS_SIDE, CANVAS_SIDE);
        canvas.gl.FramebufferRenderbuffer(GL_FRAMEBUFFER,
                                          i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                          GL_RENDERBUFFER, made.storage[i]);
    }
    canvas_clear();
    return made;
}

/* Its picture becomes the canvas's. */
static void close_screen(const screen *made)
{
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, made->previous);
    canvas.gl.BlitFramebuffer(0, 0, CANVAS_SIDE, CANVAS_SIDE, 0, 0, CANVAS_SIDE, CANVAS_SIDE,
                              GL_COLOR_BUFFER_BIT, GL_NEAREST);
    canvas.gl.DeleteFramebuffers(1, &made->framebuffer);
    canvas.gl.DeleteRenderbuffers(2, made->storage);
    canvas_read();
}

static void set_up_overlay(void *user, mrw_extra_view_setup *setup)
{
    (void)user;
    *setup = (mrw_extra_view_setup){
        .viewport = {64, 32, 16, 8}, .fov_y = 90, .background = GREEN, .overlay = true};
}

TEST(an_overlay_is_kept_though_samples_can_be_neither_moved_nor_converted)
{
    play_refusing(MOVED_OR_CONVERTED_SAMPLES);
    screen without_alpha = open_screen(GL_RGB8);
    mrw_extra_views *views = mrw_extra_views_create(canvas.renderer, NULL, &test_error);
    assert_ok(views);
    mrw_extra_views_add(views, &(mrw_extra_view_desc){.camera = set_up_overlay}, NULL);
    assert_ok(mrw_extra_views_render(views, 0, &test_error));
    canvas_clear();
    mrw_extra_views_present(views);
    mrw_extra_views_destroy(views);
    close_screen(&without_alpha);
    assert_true(refusals > 0);
    assert_color(0, -32, color_of(GREEN));
    assert_color(15, -25, color_of(GREEN));
    assert_empty(16, -25);
    assert_empty(0, -33);
}

#ifdef WITH_PLUGIN
TEST(a_screenshot_is_resolved_into_the_screens_own_format_or_else_is_none)
{
    canvas.background = GREEN;
    screen without_alpha = open_screen(GL_RGB8);
    play_refusing(MOVED_OR_CONVERTED_SAMPLES);
    screenshot shot = screenshot_take(driver_find, NULL);
    REQUIRE(shot.pixels && refusals > 0);
    assert_memory_equal(shot.pixels, ((uint8_t[]){GREEN.b, GREEN.g, GREEN.r}), 3);
    screenshot_release(&shot);

    play_refusing(EVERY_COPY);
    assert_null(screenshot_take(driver_find, NULL).pixels);
    close_screen(&without_alpha);
}
#endif

/* The screen has no stencil, and says that it has. */
static void claim_a_stencil(GLenum target, GLenum attachment, GLenum name, GLint *value)
{
    canvas.gl.GetFramebufferAttachmentParameteriv(target, attachment, name, value);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        *value = 8;
}

TEST(depth_is_copied_from_a_screen_that_misreports_its_stencil)
{
    picture expected = show_walled_scene();
    refused = DEPTH_INTO_A_STENCIL;
    refusals = 0;
    PLAY(.gl = {.BlitFramebuffer = blit, .GetFramebufferAttachmentParameteriv = claim_a_stencil});
    const draw_list *scene = load_walled_scene();
    for (int frame = 0; frame < 2; frame++) {
        screen without_stencil = open_screen(GL_RGBA8);
        canvas_pass(canvas_draw_list, scene);
        close_screen(&without_stencil);
        assert_picture(&expected, 0);
        assert_int_equal(refusals, 1);
    }
}

TEST(a_refused_copy_of_depth_is_an_error_and_draws_no_effect)
{
    play_refusing(EVERY_COPY);
    canvas_clear();
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    canvas_draw_list(load_walled_scene());
    assert_fails(mrw_end_pass(canvas.renderer, &test_error), MRW_ERROR_UNSUPPORTED,
                 "refuses to copy the screen's depth");
    canvas_read();
    assert_true(canvas_count_covered() > 48 * 48);
    assert_int_equal(count_green(), 0);
}

static void refuse_samples(GLenum target, GLsizei samples, GLenum format, GLsizei width,
                           GLsizei height, GLboolean fixed)
{
    canvas.gl.TexImage2DMultisample(target, samples * 1000, format, width, height, fixed);
}

TEST(effects_are_drawn_where_textures_have_fewer_samples_than_the_screen)
{
    show_walled_scene();
    int expected = count_green();
    const GLenum limits[] = {GL_MAX_COLOR_TEXTURE_SAMPLES, GL_MAX_DEPTH_TEXTURE_SAMPLES};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        PLAY(.claims = {{limits[i], 1}}, .gl.TexImage2DMultisample = refuse_samples);
        show_walled_scene();
        assert_in_range(count_green(), expected * 8 / 10, expected);
        require_steep_surfaces_unhidden();
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(a_mask_grows_though_samples_cannot_be_copied_to_another_place),
        DRIVER_TEST(an_overlay_is_kept_though_samples_can_be_neither_moved_nor_converted),
#ifdef WITH_PLUGIN
        DRIVER_TEST(a_screenshot_is_resolved_into_the_screens_own_format_or_else_is_none),
#endif
        DRIVER_TEST(depth_is_copied_from_a_screen_that_misreports_its_stencil),
        DRIVER_TEST(a_refused_copy_of_depth_is_an_error_and_draws_no_effect),
        DRIVER_TEST(effects_are_drawn_where_textures_have_fewer_samples_than_the_screen),
    };
    return CANVAS_RUN(tests, argc, argv);
}
