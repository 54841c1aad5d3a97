#include "addons/preview/environment.h"

#include "addons/preview/controls.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/shaders/embedded.h"

#define GLSL_VERSION "#version 330 core\n"
#define HOLE_INDEX 255
#define OBSTACLE_DEPTH 0.0005f /* just behind the near plane */

extern const char mrw_backdrop_glsl[], mrw_backdrop_vert[], mrw_backdrop_frag[];
extern const char mrw_obstacle_vert[], mrw_obstacle_frag[];

enum {
    SCENE_UNIFORM,
    SURFACE_UNIFORM
};

static_assert(sizeof(mrw_backdrop_corner) == 2 * sizeof(vec4), "see backdrop.vert");

static bool prepare_obstacle(mrw_environment *environment, mrw_device *device, mrw_error *error)
{
    const mrw_program_source source = {
        .label = "obstacle",
        .vertex = (const char *const[]){GLSL_VERSION, mrw_obstacle_vert, NULL},
        .fragment = (const char *const[]){GLSL_VERSION, mrw_obstacle_frag, NULL},
        .uniforms = (const char *const[]){"u_color"},
        .uniform_count = 1,
    };
    return mrw_program_prepare(&environment->obstacle_program, device, &source,
                               &environment->failure, error) &&
           mrw_vertex_buffer_prepare(&environment->obstacle_corners, device, 6, sizeof(vec4), false,
                                     error);
}

/* Bleeding stops at an image's edge, as the engines' does, but a fence goes on at the opposite one.
 * So holes at each edge also take the colour that they meet there. */
static void bleed_round_edges(mrw_image image)
{
    mrw_image_bleed(image);
    for (uint32_t i = 0; i < image.width + image.height; i++) {
        bool is_column = i < image.width;
        uint32_t x = is_column ? i : 0, y = is_column ? 0 : i - image.width;
        uint8_t *first = mrw_image_texel(image, x, y);
        uint8_t *last = mrw_image_texel(image, is_column ? x : image.width - 1,
                                        is_column ? image.height - 1 : y);
        if (first[3] != last[3])
            memcpy(first[3] ? last : first, first[3] ? first : last, 3);
    }
}

static bool upload_texture(mrw_environment *environment, mrw_device *device,
                           mrw_backdrop_surface *surface, mrw_error *error)
{
    size_t texels = (size_t)surface->width * surface->height;
    mrw_image image = {mrw_allocate(&device->allocator, texels, 4, error), surface->width,
                       surface->height};
    if (!image.rgba)
        return false;
    const uint8_t *palette = surface->indices + texels;
    for (size_t i = 0; i < texels; i++) {
        uint8_t index = surface->indices[i];
        memcpy(image.rgba + i * 4, palette + index * 3, 3);
        image.rgba[i * 4 + 3] = surface->masked && index == HOLE_INDEX ? 0 : 255;
    }
    bleed_round_edges(image);
    bool added =
        mrw_skin_pages_add(&environment->pages, device, image, true, &surface->region, error);
    mrw_release(&device->allocator, image.rgba);
    return added;
}

static bool upload_backdrop(mrw_environment *environment, mrw_device *device, mrw_error *error)
{
    mrw_backdrop *backdrop = &environment->backdrop;
    for (uint32_t i = 0; i < backdrop->surface_count; i++) {
        mrw_backdrop_surface *surface = &backdrop->surfaces[i];
        if (surface->indices && !upload_texture(environment, device, surface, error))
            return false;
    }
    mrw_vertex_buffer *corners = &environment->backdrop_corners;
    const uint32_t count = backdrop->info.triangle_count * 3, stride = sizeof *backdrop->corners;
    return mrw_vertex_buffer_prepare(corners, device, count, stride, false, error) &&
           mrw_device_write_buffer(device, corners->buffer, 0, backdrop->corners,
                                   (size_t)count * stride, error);
}

static void evict_backdrop(mrw_environment *environment, mrw_device *device)
{
    mrw_vertex_buffer_release(&environment->backdrop_corners, device);
    for (uint32_t i = 0; i < environment->backdrop.surface_count; i++)
        mrw_skin_pages_remove(&environment->pages, device,
                              &environment->backdrop.surfaces[i].region);
    mrw_skin_pages_release(&environment->pages, device);
}

static bool prepare_backdrop(mrw_environment *environment, mrw_device *device, mrw_error *error)
{
    const mrw_program_source source = {
        .label = "backdrop",
        .vertex = (const char *const[]){GLSL_VERSION, "#define VARYING out\n", mrw_backdrop_glsl,
                                        mrw_backdrop_vert, NULL},
        .fragment = (const char *const[]){GLSL_VERSION, "#define VARYING in\n", mrw_backdrop_glsl,
                                          mrw_skin_frag, mrw_backdrop_frag, NULL},
        .samplers = &(mrw_sampler){"u_skin", MRW_UNIT_SKIN_PAGES},
        .sampler_count = 1,
        .uniforms =
            (const char *const[]){[SCENE_UNIFORM] = "u_scene", [SURFACE_UNIFORM] = "u_surface"},
        .uniform_count = 2,
    };
    if (!mrw_program_prepare(&environment->backdrop_program, device, &source, &environment->failure,
                             error))
        return false;
    if (environment->backdrop_corners.buffer || upload_backdrop(environment, device, error))
        return true;
    evict_backdrop(environment, device);
    return MRW_FAIL_IN(error, "the backdrop");
}

static bool shows_backdrop(const mrw_environment *environment, const mrw_environment_view *view)
{
    return view->backdrop && environment->backdrop.info.triangle_count > 0;
}

bool mrw_environment_prepare(mrw_environment *environment, mrw_device *device,
                             const mrw_environment_view *view, mrw_error *error)
{
    return mrw_device_check_current(device, error) &&
           (!shows_backdrop(environment, view) || prepare_backdrop(environment, device, error)) &&
           (!view->obstacle || prepare_obstacle(environment, device, error));
}

static void set_scene_uniforms(mrw_device *device, int32_t location,
                               const mrw_environment_view *view)
{
    mrw_lamp lamp = mrw_lamp_resolve(&view->lamp);
    mat4 eye_from_world, projection;
    memcpy(eye_from_world, view->camera.view, sizeof eye_from_world);
    memcpy(projection, view->camera.projection, sizeof projection);
    vec4 values[6];
    glm_mat4_mul(projection, eye_from_world, values);
    glm_vec4(MRW_XYZ(lamp.color), lamp.ambient, values[4]);
    mrw_vec3 direction = mrw_lamp_light(&lamp).direction;
    glm_vec4(MRW_XYZ(direction), lamp.directional, values[5]);
    mrw_device_set_uniforms(device, location, MRW_VALUE_FLOAT, values, sizeof values);
}

static void draw_backdrop(const mrw_environment *environment, mrw_device *device,
                          const mrw_environment_view *view)
{
    mrw_backend *backend = device->backend;
    const mrw_commands *commands = backend->commands;
    const mrw_program *program = &environment->backdrop_program;
    mrw_device_begin_run(device, &view->target, MRW_BLEND_OFF, MRW_DEPTH_WRITE,
                         &environment->backdrop_corners);
    commands->use_program(backend, program->name);
    set_scene_uniforms(device, program->locations[SCENE_UNIFORM], view);

    mrw_gpu_name bound = 0;
    for (uint32_t i = 0; i < environment->backdrop.surface_count; i++) {
        const mrw_backdrop_surface *surface = &environment->backdrop.surfaces[i];
        const mrw_atlas_region *region = &surface->region;
        if (surface->corner_count == 0)
            continue;
        if (region->texture != bound)
            commands->bind_texture(backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, region->texture);
        bound = region->texture;
        float values[2][4] = {{0}, {region->layer}};
        memcpy(values[0], region->rectangle, sizeof values[0]);
        mrw_device_set_uniforms(device, program->locations[SURFACE_UNIFORM], MRW_VALUE_FLOAT,
                                values, sizeof values);
        mrw_device_draw_triangles(device, surface->first_corner, surface->corner_count);
    }
    mrw_device_end_run(device);
}

static void draw_obstacle(const mrw_environment *environment, mrw_device *device, mrw_target target,
                          mrw_blend blend, const float color[4])
{
    const mrw_program *program = &environment->obstacle_program;
    target.depth_range[0] = target.depth_range[1] = OBSTACLE_DEPTH;
    mrw_device_begin_run(device, &target, blend, MRW_DEPTH_WRITE, &environment->obstacle_corners);
    device->backend->commands->use_program(device->backend, program->name);
    mrw_device_set_uniforms(device, program->locations[0], MRW_VALUE_FLOAT, color, sizeof(vec4));
    mrw_device_draw_triangles(device, 0, 6);
    mrw_device_end_run(device);
}

void mrw_environment_draw(const mrw_environment *environment, mrw_device *device,
                          const mrw_environment_view *view)
{
    mrw_device_clear(device, &view->target, view->clears_color ? view->background : NULL, true);
    if (shows_backdrop(environment, view))
        draw_backdrop(environment, device, view);
    if (view->obstacle)
        draw_obstacle(environment, device, view->target, MRW_BLEND_OFF,
                      (const float[]){0.24f, 0.26f, 0.29f, 1});
}

void mrw_environment_draw_obstacle_depth(const mrw_environment *environment, mrw_device *device,
                                         const mrw_environment_view *view)
{
    draw_obstacle(environment, device, view->target, MRW_BLEND_ADD, (const float[4]){0});
}

void mrw_environment_set_backdrop(mrw_environment *environment, mrw_device *device,
                                  mrw_backdrop backdrop)
{
    evict_backdrop(environment, device);
    mrw_arena_release(&environment->backdrop.arena);
    environment->backdrop = backdrop;
}

void mrw_environment_release_programs(mrw_environment *environment, mrw_device *device)
{
    mrw_program_release(&environment->backdrop_program, device);
    mrw_program_release(&environment->obstacle_program, device);
}

void mrw_environment_evict(mrw_environment *environment, mrw_device *device)
{
    evict_backdrop(environment, device);
    mrw_vertex_buffer_release(&environment->obstacle_corners, device);
    mrw_environment_release_programs(environment, device);
}
