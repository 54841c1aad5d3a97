/* The GL calls that Marrow makes in a host's context, seen by a host that wraps its functions. */
#include "crowd.h"
#include "quads.h"

#include <stdio.h>
#include <string.h>

static const mrw_gl_api *const gl = &canvas.gl;

static struct host {
    mrw_backend *backend;
    void *current_context;
    GLuint cached_texture;
    int cached_binds;
    int log_count;
    mrw_log_level last_level;
    char last_message[256];
} host;

static struct seen {
    int calls, waits, links, queries;
    int plain_binds;        /* of a GL_TEXTURE_2D to unit 0, past the host's callback */
    uint32_t touched_units; /* a bit for each */
} seen;

static GLint integer(GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static uint32_t unit_bit(GLuint unit)
{
    return unit < 32 ? 1u << unit : 0;
}

/* Each entry is a function's name, its parameters, its arguments and what to note. Every command of
 * the backend starts with one of them. */
#define WATCHED_PROCEDURES(X)                                                                      \
    X(Finish, (void), (), seen.waits++)                                                            \
    X(Flush, (void), (), seen.waits++)                                                             \
    X(PushAttrib, (GLbitfield mask), (mask), seen.waits++)                                         \
    X(PushClientAttrib, (GLbitfield mask), (mask), seen.waits++)                                   \
    X(ReadPixels, (GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type, void *to),  \
      (x, y, w, h, format, type, to), seen.waits++)                                                \
    X(GetBufferSubData, (GLenum target, GLintptr offset, GLsizeiptr size, void *to),               \
      (target, offset, size, to), seen.waits++)                                                    \
    X(LinkProgram, (GLuint name), (name), seen.links++)                                            \
    X(BindSampler, (GLuint unit, GLuint name), (unit, name), seen.touched_units |= unit_bit(unit)) \
    X(BindTextureUnit, (GLuint unit, GLuint name), (unit, name),                                   \
      seen.touched_units |= unit_bit(unit))                                                        \
    X(BindTexture, (GLenum target, GLuint name), (target, name), note_bind(target))                \
    X(GetIntegerv, (GLenum name, GLint * values), (name, values), seen.queries++)                  \
    X(GetBooleanv, (GLenum name, GLboolean * values), (name, values), seen.queries++)              \
    X(GetFloatv, (GLenum name, GLfloat * values), (name, values), seen.queries++)                  \
    X(GetDoublev, (GLenum name, GLdouble * values), (name, values), seen.queries++)                \
    X(GetIntegeri_v, (GLenum name, GLuint index, GLint * values), (name, index, values),           \
      seen.queries++)                                                                              \
    X(UseProgram, (GLuint name), (name), )                                                         \
    X(BindBuffer, (GLenum target, GLuint name), (target, name), )                                  \
    X(DeleteProgram, (GLuint name), (name), )                                                      \
    X(DeleteBuffers, (GLsizei count, const GLuint *names), (count, names), )                       \
    X(DeleteTextures, (GLsizei count, const GLuint *names), (count, names), )                      \
    X(DeleteVertexArrays, (GLsizei count, const GLuint *names), (count, names), )

static void note_bind(GLenum target)
{
    const GLuint unit = (GLuint)integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    seen.touched_units |= unit_bit(unit);
    seen.plain_binds += target == GL_TEXTURE_2D && unit == 0;
}

#define DEFINE_WATCHER(name, parameters, arguments, note)                                          \
    static void MRW_GL_CALL watch_##name parameters                                                \
    {                                                                                              \
        seen.calls++;                                                                              \
        note;                                                                                      \
        gl->name arguments;                                                                        \
    }
WATCHED_PROCEDURES(DEFINE_WATCHER)

static GLenum MRW_GL_CALL watch_get_error(void)
{
    seen.waits++;
    return gl->GetError();
}

static GLboolean MRW_GL_CALL watch_is_enabled(GLenum name)
{
    seen.queries++;
    return gl->IsEnabled(name);
}

static GLenum MRW_GL_CALL watch_client_wait(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    seen.waits++;
    return gl->ClientWaitSync(sync, flags, timeout);
}

/* A mapping waits for the draws that read the buffer, unless it gives their storage up. */
static void *MRW_GL_CALL watch_map(GLenum target, GLintptr offset, GLsizeiptr size,
                                   GLbitfield access)
{
    seen.waits += !(access & (GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT));
    return gl->MapBufferRange(target, offset, size, access);
}

#define LIST_WATCHER(name, parameters, arguments, note) {"gl" #name, (mrw_gl_function)watch_##name},

static const struct {
    const char *name;
    mrw_gl_function function;
} watchers[] = {{"glGetError", (mrw_gl_function)watch_get_error},
                {"glIsEnabled", (mrw_gl_function)watch_is_enabled},
                {"glClientWaitSync", (mrw_gl_function)watch_client_wait},
                {"glMapBufferRange", (mrw_gl_function)watch_map},
                WATCHED_PROCEDURES(LIST_WATCHER)};

static mrw_gl_function get_proc_address(void *user, const char *name)
{
    (void)user;
    for (size_t i = 0; i < COUNT_OF(watchers); i++) {
        if (strcmp(name, watchers[i].name) == 0)
            return watchers[i].function;
    }
    return mrw_offscreen_get_proc_address(canvas.offscreen, name);
}

static void *get_current_context(void *user)
{
    return ((struct host *)user)->current_context;
}

/* As an engine does, it skips a bind that its cache says is redundant. */
static void bind_through_cache(void *user, uint32_t texture)
{
    struct host *self = user;
    assert_int_equal(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
    assert_int_equal(integer(GL_TEXTURE_BINDING_2D), self->cached_texture);
    if (texture != self->cached_texture)
        gl->BindTexture(GL_TEXTURE_2D, texture);
    self->cached_texture = texture;
    self->cached_binds++;
}

static void write_log(void *user, mrw_log_level level, const char *message)
{
    struct host *self = user;
    self->log_count++;
    self->last_level = level;
    snprintf(self->last_message, sizeof self->last_message, "%s", message);
}

static int attach_host(void **state)
{
    canvas_reset(state);
    host = (struct host){.current_context = canvas.offscreen};
    host.backend = mrw_gl_create(&(mrw_gl_desc){.get_proc_address = get_proc_address,
                                                .get_current_context = get_current_context,
                                                .bind_texture = bind_through_cache,
                                                .user = &host,
                                                .log = {write_log, &host},
                                                .only_gl33 = canvas.variant.only_gl33},
                                 &test_error);
    assert_ok(host.backend && mrw_set_backend(canvas.renderer, host.backend, &test_error));
    seen = (struct seen){0};
    return 0;
}

static int detach_host(void **state)
{
    (void)state;
    host.current_context = canvas.offscreen;
    assert_ok(mrw_set_backend(canvas.renderer, NULL, &test_error));
    mrw_gl_destroy(host.backend);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    return 0;
}

TEST(a_warm_frame_never_waits_and_touches_only_its_own_units)
{
    const draw_list *crowd = crowd_load();
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        canvas_frame(schedule, canvas_draw_list, crowd);
        seen.calls = seen.waits = seen.links = 0;
        canvas_frame(schedule, canvas_draw_list, crowd);
        assert_true(seen.calls > 0);
        assert_int_equal(seen.waits, 0);
        assert_int_equal(seen.links, 0);
    }
    /* Those of the cold frames too. */
    assert_int_not_equal(seen.touched_units, 0);
    assert_int_equal(seen.touched_units & (1u << 1 | 1u << 2), 0);
}

static void count_the_queries_of_a_second_run(const void *draw)
{
    canvas_draw(draw);
    mrw_barrier(canvas.renderer);
    seen.queries = 0;
    canvas_draw(draw);
}

TEST(a_steady_host_is_asked_little_after_the_first_run)
{
    const mrw_draw_desc draw = QUAD(.color = RED);
    canvas_frame(MRW_SCHEDULE_MERGED, count_the_queries_of_a_second_run, &draw);
    const int of_any_host = seen.queries;
    canvas.pass.host_state = MRW_HOST_STATE_STEADY;
    canvas_frame(MRW_SCHEDULE_MERGED, count_the_queries_of_a_second_run, &draw);
    print_message("queries of a run: %d, and %d of a steady host\n", of_any_host, seen.queries);
    assert_in_range(of_any_host, 1, 46);
    assert_in_range(seen.queries, 1, 12);
}

TEST(the_host_s_texture_cache_stays_true)
{
    const quad quads[] = {{.x = -20}, {.color = GREEN}, {.x = 20}};
    const mrw_host_skin skins[] = {
        {.texture = plain_texture(RED)}, {0}, {.texture = plain_texture(BLUE)}};
    mrw_draw_desc draw = load_quads(quads, COUNT_OF(quads));
    draw.host_skins = skins;
    GLuint hosts_own = plain_texture(SLATE);
    bind_through_cache(&host, hosts_own);
    gl->ActiveTexture(GL_TEXTURE1);
    SHOW(draw);
    assert_int_equal(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE1);
    gl->ActiveTexture(GL_TEXTURE0);

    assert_color(-20, 0, fully_lit(RED));
    assert_color(20, 0, fully_lit(BLUE));
    assert_true(host.cached_binds > 1);
    assert_int_equal(seen.plain_binds, 0);
    assert_int_equal(seen.touched_units & (1u << 1 | 1u << 2), 0);
    assert_int_equal(host.cached_texture, hosts_own);
    assert_int_equal(integer(GL_TEXTURE_BINDING_2D), hosts_own);
}

TEST(programs_compiled_ahead_serve_every_draw)
{
    const mrw_host_skin skin = {.texture = plain_texture(RED)};
    mrw_draw_desc plain = QUAD(.color = GREEN), hosted = plain;
    hosted.host_skins = &skin;
    const draw_list *crowd = crowd_load();
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_PER_PACKET; schedule++) {
        assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
        assert_ok(mrw_compile_programs(canvas.renderer, &test_error));
        assert_true(seen.links > 0);
        seen.links = 0;
        for (mrw_fog_mode fog = MRW_FOG_NONE; fog <= MRW_FOG_LINEAR; fog++) {
            canvas.pass.fog = (mrw_fog){fog, .end = 1000};
            canvas_frame(schedule, canvas_draw_list, DRAWS(plain));
            canvas_frame(schedule, canvas_draw_list, DRAWS(hosted));
            canvas_frame(schedule, canvas_draw_list, crowd);
        }
        assert_int_equal(seen.links, 0);
    }
}

static void insert_note(void)
{
    gl->DebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1,
                           GL_DEBUG_SEVERITY_LOW, -1, "a note");
}

static void cause_error(void)
{
    gl->DepthFunc(GL_TEXTURE_2D);
    assert_int_equal(gl->GetError(), GL_INVALID_ENUM);
}

TEST(debug_messages_reach_the_log_by_level)
{
    assert_ok(mrw_gl_set_debug(host.backend, MRW_GL_DEBUG_SERIOUS, &test_error));
    SHOW(QUAD(.color = RED));
    insert_note();
    assert_int_equal(host.log_count, 0);
    cause_error();
    assert_int_equal(host.log_count, 1);
    assert_int_equal(host.last_level, MRW_LOG_ERROR);

    assert_ok(mrw_gl_set_debug(host.backend, MRW_GL_DEBUG_ALL, &test_error));
    insert_note();
    assert_int_equal(host.last_level, MRW_LOG_INFO);
    assert_string_equal(host.last_message, "a note");

    assert_ok(mrw_gl_set_debug(host.backend, MRW_GL_DEBUG_OFF, &test_error));
    host.log_count = 0;
    cause_error();
    assert_int_equal(host.log_count, 0);
}

TEST(a_foreign_context_gets_an_error_and_no_call)
{
    mrw_draw_desc warm = QUAD(.color = RED), cold = QUAD(.color = GREEN);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(warm));
    canvas_clear();
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    canvas_draw(&warm);

    host.current_context = &seen;
    seen = (struct seen){0};
    assert_fails(mrw_draw(canvas.renderer, &cold, &test_error), MRW_ERROR_NO_CONTEXT, "current");
    assert_fails(mrw_end_pass(canvas.renderer, &test_error), MRW_ERROR_NO_CONTEXT, "dropped");
    assert_fails(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error), MRW_ERROR_NO_CONTEXT,
                 "current");
    assert_fails(mrw_compile_programs(canvas.renderer, &test_error), MRW_ERROR_NO_CONTEXT,
                 "current");
    assert_fails(mrw_gl_set_debug(host.backend, MRW_GL_DEBUG_ALL, &test_error),
                 MRW_ERROR_NO_CONTEXT, "current");
    mrw_reload_programs(canvas.renderer);
    mrw_disconnect(canvas.renderer);
    assert_int_equal(seen.calls, 0);
    canvas_read();
    assert_int_equal(canvas_count_covered(), 0);
}

TEST(an_offscreen_renderer_waits_for_its_own_context)
{
    canvas_use_shading(MRW_SHADING_GOLDSRC);
    mrw_draw_desc draw = QUAD(.color = RED);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    uint64_t bytes = mrw_get_gpu_bytes(canvas.renderer);

    mrw_offscreen *other = mrw_offscreen_create(&canvas.variant, &test_error);
    assert_ok(other);
    assert_fails(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error), MRW_ERROR_NO_CONTEXT,
                 "current");
    mrw_offscreen_destroy(other);

    assert_ok(mrw_offscreen_make_current(canvas.offscreen, &test_error));
    assert_int_equal(mrw_get_gpu_bytes(canvas.renderer), bytes);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    assert_color(0, 0, fully_lit(RED));
}

TEST(egl_and_osmesa_take_turns_on_one_thread)
{
    mrw_offscreen_desc desc = {.width = 1, .height = 1, .api = MRW_OFFSCREEN_EGL};
    if (canvas.variant.api == MRW_OFFSCREEN_EGL)
        desc.api = MRW_OFFSCREEN_OSMESA;
    mrw_draw_desc draw = QUAD(.color = RED);
    mrw_offscreen *other = mrw_offscreen_create(&desc, NULL);
    if (!other)
        skip();
    assert_fails(mrw_compile_programs(canvas.renderer, &test_error), MRW_ERROR_NO_CONTEXT,
                 "current");
    assert_ok(mrw_offscreen_make_current(canvas.offscreen, &test_error));
    mrw_offscreen_destroy(other);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
    assert_color(0, 0, fully_lit(RED));
}

#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, attach_host, detach_host)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_warm_frame_never_waits_and_touches_only_its_own_units),
        HOST_TEST(a_steady_host_is_asked_little_after_the_first_run),
        HOST_TEST(the_host_s_texture_cache_stays_true),
        HOST_TEST(programs_compiled_ahead_serve_every_draw),
        HOST_TEST(debug_messages_reach_the_log_by_level),
        HOST_TEST(a_foreign_context_gets_an_error_and_no_call),
        HOST_TEST(an_offscreen_renderer_waits_for_its_own_context),
        CANVAS_TEST(egl_and_osmesa_take_turns_on_one_thread),
    };
    return CANVAS_RUN(tests, argc, argv);
}
