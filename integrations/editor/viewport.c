/* The picture: GTK's GL context as Marrow's backend, and the pointer that acts on it. */
#include "editor.h"

#include <marrow/gl.h>

#include <epoxy/egl.h>

/* Every GL 3.3 has this many. */
#define SAMPLES 4

/* A framebuffer for Marrow to draw into. Zeroed is empty. The viewport owns it. */
typedef struct canvas {
    GLuint framebuffer, buffers[2];
    int32_t width, height;
} canvas;

/* The GL area, the backend and framebuffers on its context, and the pointer. The editor's. */
typedef struct viewport {
    GtkGLArea *area;
    mrw_backend *backend;
    canvas screen, thumbnail;
    int32_t width, height;

    int32_t hovered; /* as of the last draw */
    guint after_draw;
    bool drew_well;

    double dragged_x, dragged_y;
    guint ticker;
    gint64 last_tick;
} viewport;

/* Returns the one that was bound. */
static GLuint bind_for_reading(GLuint framebuffer)
{
    GLint bound = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    return (GLuint)bound;
}

static void canvas_release(const canvas *self)
{
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteRenderbuffers(2, self->buffers);
}

static void canvas_resize(canvas *self, int32_t width, int32_t height, bool multisampled)
{
    static const GLenum formats[] = {GL_RGBA8, GL_DEPTH24_STENCIL8};
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    if (self->width == width && self->height == height)
        return;
    canvas_release(self);
    *self = (canvas){.width = width, .height = height};
    glGenFramebuffers(1, &self->framebuffer);
    glGenRenderbuffers(2, self->buffers);
    GLuint bound = bind_for_reading(self->framebuffer);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, self->buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, multisampled ? SAMPLES : 0, formats[i],
                                         width, height);
        glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER,
                                  self->buffers[i]);
    }
    bind_for_reading(bound);
}

/* Resolves it into the framebuffer that is bound. */
static void canvas_present(const canvas *self)
{
    GLuint bound = bind_for_reading(self->framebuffer);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    bind_for_reading(bound);
}

/* Top row first. It must not be multisampled. */
static void canvas_read(const canvas *self, uint8_t *rgba)
{
    GLuint bound = bind_for_reading(self->framebuffer);
    for (int32_t row = 0; row < self->height; row++)
        glReadPixels(0, self->height - 1 - row, self->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     rgba + (size_t)row * (size_t)self->width * 4);
    bind_for_reading(bound);
}

/* Through libglvnd, EGL's functions serve a GLX context too. */
static mrw_gl_function find_gl_function(void *user, const char *name)
{
    (void)user;
    return eglGetProcAddress(name);
}

static void *get_current_context(void *user)
{
    (void)user;
    return gdk_gl_context_get_current();
}

static void start_gl(editor *self)
{
    viewport *port = self->viewport;
    gtk_gl_area_make_current(port->area);
    const GError *failure = gtk_gl_area_get_error(port->area);
    mrw_gl_desc desc = {.get_proc_address = find_gl_function,
                        .get_current_context = get_current_context};
    mrw_error error;
    port->backend = failure ? NULL : mrw_gl_create(&desc, &error);
    if (!port->backend)
        notify_failure(self, failure ? failure->message : error.message);
}

bool viewport_make_current(editor *self)
{
    viewport *port = self->viewport;
    if (!port->backend)
        return false;
    gtk_gl_area_make_current(port->area);
    return self->space.renderer && mrw_set_backend(self->space.renderer, port->backend, NULL);
}

static gboolean name_hovered_texture(gpointer user)
{
    editor *self = user;
    viewport *port = self->viewport;
    port->after_draw = 0;
    const mrw_edit_texture *texture =
        port->hovered == NO_TEXTURE || !self->space.edit
            ? NULL
            : mrw_edit_get_texture(self->space.edit, (uint32_t)port->hovered);
    show_text(find(self, "hovered"), texture ? texture->name : NULL);
    return G_SOURCE_REMOVE;
}

static void resize(editor *self, int width, int height)
{
    self->viewport->width = width;
    self->viewport->height = height;
}

static bool draw(editor *self)
{
    viewport *port = self->viewport;
    if (!viewport_make_current(self))
        return false;
    canvas_resize(&port->screen, port->width, port->height, true);
    mrw_error error;
    bool drawn = viewer_draw(&self->view, self->space.preview, port->screen.framebuffer,
                             port->width, port->height, &port->hovered, &error);
    /* Once, or the notice could not be dismissed. */
    if (!drawn && port->drew_well)
        notify_failure(self, error.message);
    port->drew_well = drawn;
    return true;
}

static gboolean render(editor *self)
{
    viewport *port = self->viewport;
    if (draw(self))
        canvas_present(&port->screen);
    if (!port->after_draw)
        port->after_draw = g_idle_add_full(G_PRIORITY_HIGH, name_hovered_texture, self, NULL);
    return true;
}

GdkPaintable *viewport_draw_thumbnail(editor *self, const char *path, int side, mrw_error *error)
{
    canvas *target = &self->viewport->thumbnail;
    canvas_resize(target, side, side, false);
    mrw_preview_scene scene = {.viewport = {0, 0, side, side},
                               .framebuffer = target->framebuffer,
                               .clear = true,
                               .transparent = true,
                               .lamp = {-40, 30, 1, 0.6f, {0}}};
    self->muted = true;
    mrw_preview_status status = mrw_preview_thumbnail(self->space.preview, path, &scene, error);
    self->muted = false;
    if (status != MRW_PREVIEW_READY)
        return NULL;
    uint8_t *rgba = g_malloc((size_t)side * (size_t)side * 4);
    canvas_read(target, rgba);
    return new_picture(rgba, side, GDK_MEMORY_R8G8B8A8_PREMULTIPLIED);
}

static void redraw(editor *self)
{
    gtk_gl_area_queue_render(self->viewport->area);
    gtk_widget_queue_draw(find(self, "lamp_ball"));
}

static void move_pointer(editor *self, double x, double y)
{
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self->viewport->area));
    viewer *view = &self->view;
    float pixel_x = (float)(x * scale), pixel_y = (float)(y * scale);
    if (view->has_pointer && view->pointer_x == pixel_x && view->pointer_y == pixel_y)
        return;
    view->has_pointer = true;
    view->pointer_x = pixel_x;
    view->pointer_y = pixel_y;
    redraw(self);
}

static void leave(editor *self)
{
    self->view.has_pointer = false;
    redraw(self);
}

static gboolean scroll(editor *self, double across, double down)
{
    (void)across;
    viewer_zoom(&self->view, (float)-down);
    (self->view.weapon_view ? editor_refresh : redraw)(self);
    return true;
}

static void begin_drag(editor *self, double x, double y)
{
    self->viewport->dragged_x = self->viewport->dragged_y = 0;
    gtk_widget_grab_focus(GTK_WIDGET(self->viewport->area));
    move_pointer(self, x, y);
}

static bool is_primary(GtkGesture *gesture)
{
    return gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_PRIMARY;
}

static void drag(editor *self, double x, double y, GtkGesture *gesture)
{
    viewport *port = self->viewport;
    self->view.dragging |= mrw_pointer_is_dragging((float)x, (float)y);
    if (!self->view.dragging)
        return;
    (is_primary(gesture) ? viewer_turn : viewer_pan)(&self->view, (float)(x - port->dragged_x),
                                                     (float)(y - port->dragged_y));
    port->dragged_x = x;
    port->dragged_y = y;
    redraw(self);
}

/* It draws first: the last picture may be from before the pointer came here. */
static void click(editor *self, GtkGesture *gesture)
{
    if (!draw(self) || self->viewport->hovered == NO_TEXTURE)
        return;
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    mrw_error error;
    bool picked = workspace_pick(&self->space, (uint32_t)self->viewport->hovered,
                                 keys & (GDK_CONTROL_MASK | GDK_SHIFT_MASK), &error);
    editor_finish(self, picked, &error);
}

static void end_drag(editor *self, double x, double y, GtkGesture *gesture)
{
    drag(self, x, y, gesture);
    if (!self->view.dragging && is_primary(gesture))
        click(self, gesture);
    self->view.dragging = false;
    redraw(self);
}

static gboolean tick(GtkWidget *widget, GdkFrameClock *clock, gpointer user)
{
    (void)widget;
    editor *self = user;
    viewport *port = self->viewport;
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    float seconds = port->last_tick ? (float)(now - port->last_tick) / G_USEC_PER_SEC : 0;
    port->last_tick = now;
    viewer_advance(
        &self->view,
        mrw_model_get_sequence(self->space.renderer, self->space.model, self->view.model.sequence),
        seconds);
    self->refreshing = true;
    scene_controls_refresh(self);
    self->refreshing = false;
    redraw(self);
    return G_SOURCE_CONTINUE;
}

/* A ball in the scene's light, as the camera sees it. */
static void draw_lamp_ball(GtkDrawingArea *area, cairo_t *pen, int width, int height, gpointer user)
{
    (void)area;
    const viewer *view = user;
    mrw_preview_camera camera = viewer_camera(view);
    mrw_vec3 towards = mrw_lamp_bearing(&view->lamp, &camera);
    double dark = 0.05 + 0.45 * view->lamp.ambient, reach = towards.z < 0 ? 1 - towards.z : 0.8;
    double bright = MIN(dark + 1.2 * view->lamp.directional, 1);
    double x = towards.x * reach, y = -towards.y * reach;
    cairo_pattern_t *shade = cairo_pattern_create_radial(x, y, 0, x, y, 1.2 + 0.6 * towards.z);
    cairo_pattern_add_color_stop_rgb(shade, 0, bright, bright, bright * 0.92);
    cairo_pattern_add_color_stop_rgb(shade, 1, dark, dark, dark);
    cairo_scale(pen, width / 2.0, height / 2.0);
    cairo_translate(pen, 1, 1);
    cairo_arc(pen, 0, 0, 0.95, 0, 2 * G_PI);
    cairo_set_source(pen, shade);
    cairo_fill(pen);
    cairo_pattern_destroy(shade);
}

void viewport_create(editor *self)
{
    viewport *port = self->viewport = g_new0(viewport, 1);
    *port = (viewport){.area = find(self, "area"), .hovered = NO_TEXTURE, .drew_well = true};
#if GTK_CHECK_VERSION(4, 12, 0)
    gtk_gl_area_set_allowed_apis(port->area, GDK_GL_API_GL);
#endif
    gtk_gl_area_set_required_version(port->area, 3, 3);
    g_signal_connect_data(port->area, "realize", G_CALLBACK(start_gl), self, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    ON(self, "area", "resize", resize);
    ON(self, "area", "render", render);
    ON(self, "motion", "motion", move_pointer);
    ON(self, "motion", "leave", leave);
    ON(self, "wheel", "scroll", scroll);
    ON(self, "drag", "drag-begin", begin_drag);
    ON(self, "drag", "drag-update", drag);
    ON(self, "drag", "drag-end", end_drag);
    gtk_drawing_area_set_draw_func(find(self, "lamp_ball"), draw_lamp_ball, &self->view, NULL);
}

void viewport_destroy(editor *self)
{
    viewport *port = self->viewport;
    g_signal_handlers_disconnect_by_data(find(self, "motion"), self);
    if (port->backend) {
        canvas_release(&port->screen);
        canvas_release(&port->thumbnail);
    }
    mrw_gl_destroy(port->backend);
    g_clear_pointer(&self->viewport, g_free);
}

/* A still picture is drawn only when something changes. */
void viewport_refresh(editor *self)
{
    viewport *port = self->viewport;
    const viewer *view = &self->view;
    bool has_model = self->space.edit;
    bool moves = has_model && (view->transport.playing || view->sun_moves ||
                               workspace_is_animated(&self->space));
    if (moves && !port->ticker) {
        port->last_tick = 0;
        port->ticker = gtk_widget_add_tick_callback(GTK_WIDGET(port->area), tick, self, NULL);
    } else if (!moves && port->ticker) {
        gtk_widget_remove_tick_callback(GTK_WIDGET(port->area), port->ticker);
        port->ticker = 0;
    }
    gtk_widget_set_visible(find(self, "welcome"), !has_model);
    gtk_widget_set_visible(find(self, "lamp_ball"), has_model);
    gtk_widget_set_visible(find(self, "pane_names"), has_model && view->compare);
    redraw(self);
}
