#include "addons/preview/backdrop.h"

#include "addons/preview/preview.h"
#include "core/base/base.h"
#include "core/base/geometry.h"

#include <stdlib.h>

#define MAX_OBJ_BYTES (64u << 20)
#define MAX_WAD_BYTES (256u << 20)
#define MAX_WADS 64u
#define HOLE_INDEX 255

/* Reading. */

static bool check_wads(const mrw_backdrop_desc *desc, mrw_error *error)
{
    if (desc->wad_count > MAX_WADS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: it is given %u WADs, and the limit is %u",
                        desc->path, desc->wad_count, MAX_WADS);
    for (uint32_t i = 0; i < desc->wad_count; i++) {
        if (!desc->wads || !desc->wads[i])
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "give a path for each of the backdrop's WADs");
    }
    return true;
}

/* One file is in memory at a time: a game's WADs are large, and little of each is wanted. */
static bool read_file(mrw_preview *preview, mrw_backdrop *backdrop, const char *path, bool is_wad,
                      mrw_error *error)
{
    const mrw_allocator *allocator = &preview->core.device->allocator;
    mrw_arena scratch = {.allocator = allocator};
    mrw_source source = {.files = preview->core.game->files,
                         .size_limit = is_wad ? MAX_WAD_BYTES : MAX_OBJ_BYTES};
    mrw_memory_file file;
    bool read = mrw_source_read(&source, path, &scratch, &file, error);
    read = mrw_preview_check_not_cancelled(preview, error) && read &&
           (is_wad ? mrw_wad_read : mrw_obj_read)(backdrop, &file, allocator, error);
    if (!read && file.name)
        mrw_locate_error(error, "%s", file.name);
    mrw_arena_release(&scratch);
    return read;
}

/* Keeps and measures what has a texture, with no room to spare, and logs the rest. */
static bool keep_textured(mrw_backdrop *backdrop, const char *path, mrw_device *device,
                          mrw_error *error)
{
    mrw_backdrop_info *info = &backdrop->info;
    const char *missing = NULL;
    info->bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < backdrop->surface_count; i++) {
        mrw_backdrop_surface *surface = &backdrop->surfaces[i];
        if (!surface->indices) {
            if (surface->corner_count > 0 && info->missing_textures++ == 0)
                missing = surface->name.text;
            surface->corner_count = 0;
        }
        const uint32_t count = surface->corner_count;
        mrw_backdrop_corner *kept =
            mrw_reallocate(&device->allocator, surface->corners, count, count, sizeof *kept, error);
        if (!kept)
            return MRW_FAIL_IN(error, "%s", path);
        surface->corners = kept;
        info->triangle_count += count / 3;
        for (uint32_t corner = 0; corner < count; corner++)
            mrw_bounds_add(&info->bounds, kept[corner].position);
    }
    info->untextured_triangles = backdrop->triangle_count - info->triangle_count;
    if (info->bad_faces > 0)
        MRW_WARN(&device->log, "%s: bad faces were left out: %u, the first on line %u", path,
                 info->bad_faces, backdrop->first_bad_line);
    if (info->untextured_triangles > 0)
        MRW_WARN(&device->log, "%s: triangles with no texture were left out: %u; %s%s", path,
                 info->untextured_triangles,
                 missing ? "no WAD has, for one, " : "no usemtl names theirs",
                 missing ? missing : "");
    return true;
}

static int compare_first_uses(const void *a, const void *b)
{
    const mrw_backdrop_surface *first = a, *second = b;
    return (int)first->first_use - (int)second->first_use;
}

static bool read_backdrop(mrw_preview *preview, mrw_backdrop *backdrop,
                          const mrw_backdrop_desc *desc, mrw_error *error)
{
    if (!check_wads(desc, error) || !read_file(preview, backdrop, desc->path, false, error))
        return false;
    for (uint32_t i = 0; i < desc->wad_count; i++) {
        if (!read_file(preview, backdrop, desc->wads[i], true, error))
            return false;
    }
    if (!keep_textured(backdrop, desc->path, preview->core.device, error))
        return false;
    /* Among surfaces in one plane, the file's order decides which is seen. */
    if (backdrop->surfaces)
        qsort(backdrop->surfaces, backdrop->surface_count, sizeof *backdrop->surfaces,
              compare_first_uses);
    return true;
}

bool mrw_preview_set_backdrop_sized(mrw_preview *preview, const mrw_backdrop_desc *desc,
                                    size_t desc_size, mrw_error *error)
{
    mrw_backdrop_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_preview_begin_call(preview, error))
        return false;
    mrw_backdrop backdrop = {.pages.filter = preview->core.look->filter};
    bool read = !given.path || read_backdrop(preview, &backdrop, &given, error);
    mrw_backdrop_release(read ? &preview->backdrop : &backdrop, preview->core.device);
    if (read)
        preview->backdrop = backdrop;
    mrw_preview_end_call(preview, MRW_PREVIEW_READY);
    return read;
}

const mrw_backdrop_info *mrw_preview_get_backdrop(const mrw_preview *preview)
{
    return preview->backdrop.triangle_count > 0 ? &preview->backdrop.info : NULL;
}

/* Drawing. */

extern const char mrw_backdrop_glsl[], mrw_backdrop_vert[], mrw_backdrop_frag[], mrw_skin_frag[];

/* As backdrop.glsl reads them. A surface's own come first, so that they can be set alone. */
typedef struct backdrop_uniforms {
    float skin_rectangle[4];
    float layer, padding[3];
    float clip_from_world[4][4];
    mrw_vec3 light_color;
    float ambient;
    mrw_vec3 light_direction;
    float directional;
} backdrop_uniforms;

static_assert(sizeof(mrw_backdrop_corner) == 2 * sizeof(vec4), "see backdrop.vert");

static const mrw_step backdrop_step = {.label = "backdrop",
                                       .common = mrw_backdrop_glsl,
                                       .vertex = mrw_backdrop_vert,
                                       .fragment = {mrw_skin_frag, mrw_backdrop_frag},
                                       .uniform = "u_scene",
                                       .inputs = {{"u_skin", MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY}}};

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

static bool upload_texture(mrw_skin_pages *pages, mrw_device *device, mrw_backdrop_surface *surface,
                           mrw_error *error)
{
    size_t texels = (size_t)surface->width * surface->height;
    mrw_image image = {mrw_allocate(&device->allocator, texels, 4, error), surface->width,
                       surface->height};
    if (!image.rgba)
        return false;
    const uint8_t *palette = surface->indices + texels;
    const bool masked = surface->name.text[0] == '{';
    for (size_t i = 0; i < texels; i++) {
        uint8_t index = surface->indices[i];
        memcpy(image.rgba + i * 4, palette + index * 3, 3);
        image.rgba[i * 4 + 3] = masked && index == HOLE_INDEX ? 0 : 255;
    }
    bleed_round_edges(image);
    bool added = mrw_skin_pages_add(pages, device, image, true, &surface->region, error);
    mrw_release(&device->allocator, image.rgba);
    return added;
}

bool mrw_backdrop_prepare(mrw_backdrop *backdrop, mrw_steps *steps, mrw_error *error)
{
    mrw_device *device = steps->device;
    mrw_vertex_buffer *vertices = &backdrop->vertices;
    if (!mrw_step_prepare(steps, &backdrop_step, error))
        return false;
    if (vertices->buffer)
        return true;
    bool uploaded = mrw_vertex_buffer_prepare(vertices, device, backdrop->info.triangle_count * 3,
                                              sizeof(mrw_backdrop_corner), false, error);
    for (size_t i = 0, offset = 0; uploaded && i < backdrop->surface_count; i++) {
        mrw_backdrop_surface *surface = &backdrop->surfaces[i];
        if (!surface->indices)
            continue;
        size_t size = surface->corner_count * sizeof *surface->corners;
        uploaded = upload_texture(&backdrop->pages, device, surface, error) &&
                   mrw_device_write_buffer(device, vertices->buffer, offset, surface->corners, size,
                                           error);
        offset += size;
    }
    if (!uploaded)
        mrw_backdrop_evict(backdrop, device);
    return uploaded || MRW_FAIL_IN(error, "the backdrop");
}

void mrw_backdrop_draw(const mrw_backdrop *backdrop, const mrw_steps *steps, const mrw_view *view,
                       const mrw_lamp *lamp)
{
    const mrw_lamp lit = mrw_lamp_resolve(lamp);
    backdrop_uniforms uniforms = {.light_color = lit.color,
                                  .ambient = lit.ambient,
                                  .light_direction = mrw_lamp_light(&lit).direction,
                                  .directional = lit.directional};
    memcpy(uniforms.clip_from_world, view->uniforms.clip_from_world, sizeof(mat4));
    mrw_device_begin_run(steps->device, &view->target, MRW_BLEND_OFF, MRW_DEPTH_WRITE,
                         &backdrop->vertices);
    mrw_gpu_name bound = 0;
    int32_t location = 0;
    for (uint32_t i = 0, first = 0; i < backdrop->surface_count; i++) {
        const mrw_backdrop_surface *surface = &backdrop->surfaces[i];
        if (!surface->indices)
            continue;
        if (surface->region.texture != bound)
            location = mrw_step_use(steps, &backdrop_step, &surface->region.texture);
        bound = surface->region.texture;
        memcpy(uniforms.skin_rectangle, surface->region.rectangle, sizeof(vec4));
        uniforms.layer = surface->region.layer;
        size_t size = first == 0 ? sizeof uniforms : offsetof(backdrop_uniforms, clip_from_world);
        mrw_device_set_uniforms(steps->device, location, MRW_VALUE_FLOAT, &uniforms, size);
        mrw_device_draw_triangles(steps->device, first, surface->corner_count);
        first += surface->corner_count;
    }
    mrw_device_end_run(steps->device);
}

void mrw_backdrop_evict(mrw_backdrop *backdrop, mrw_device *device)
{
    mrw_vertex_buffer_release(&backdrop->vertices, device);
    for (uint32_t i = 0; i < backdrop->surface_count; i++)
        mrw_skin_pages_remove(&backdrop->pages, device, &backdrop->surfaces[i].region);
    mrw_skin_pages_release(&backdrop->pages, device);
}

void mrw_backdrop_release(mrw_backdrop *backdrop, mrw_device *device)
{
    mrw_backdrop_evict(backdrop, device);
    for (uint32_t i = 0; i < backdrop->surface_count; i++) {
        mrw_release(&device->allocator, backdrop->surfaces[i].corners);
        mrw_release(&device->allocator, backdrop->surfaces[i].indices);
    }
    mrw_release(&device->allocator, backdrop->surfaces);
}
