#include "core/draw/surface_record.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#include <assert.h>
#include <stdio.h>

static_assert(sizeof(mrw_surface_record) == sizeof(mrw_texel) * MRW_SURFACE_VALUES &&
                  sizeof(mrw_surface_header) == sizeof(mrw_texel) * MRW_SURFACE_IMAGES,
              "see surface.glsl");
static_assert(MRW_LEVEL_COUNT == MRW_LEVEL_STUDIO + MRW_MAX_MATERIAL_PROGRAMS &&
                  MRW_LEVEL_FINISH == MRW_LEVEL_STUDIO + MRW_PROGRAM_WEAPON_FINISH,
              "each material program is a level");

/* One that finds no room costs only itself, like one that cannot be read. */
static bool upload_image(mrw_store *store, mrw_material_image *image, mrw_image_source source,
                         mrw_error *error)
{
    mrw_error cause;
    if (mrw_image_tile_add(&store->images, store->device, source, &image->slot, &cause))
        return true;
    image->homeless = cause.code == MRW_ERROR_LIMIT || cause.code == MRW_ERROR_OUT_OF_MEMORY;
    mrw_locate_error(&cause, "%s", image->path);
    if (image->homeless)
        mrw_log_message(&store->device->log, MRW_LOG_WARNING, cause.message);
    else
        mrw_copy_error(error, &cause);
    return image->homeless;
}

static bool record_image(mrw_store *store, mrw_material_image *image, mrw_image_record *record,
                         mrw_error *error)
{
    mrw_image_source source = {image->rgba, image->width, image->height};
    if (!image->slot.bytes && !image->homeless && !upload_image(store, image, source, error))
        return false;
    if (image->slot.bytes)
        *record = mrw_image_tile_record(&store->images, source, &image->slot);
    return true;
}

static bool write_record(mrw_store *store, mrw_stream *stream, const mrw_surface *surface,
                         uint32_t packet_record, mrw_error *error)
{
    const mrw_material_program *program = surface->program;
    mrw_surface_record *record = mrw_stream_append(stream, mrw_surface_texels(surface));
    *record = (mrw_surface_record){.header = {.packet = packet_record}};
    if (program->value_count > 0)
        memcpy(record + 1, surface->values, program->value_count * sizeof(float));
    for (uint32_t i = 0; i < program->image_count; i++) {
        if (surface->images[i] &&
            !record_image(store, surface->images[i], &record->images[i], error))
            return false;
    }
    return true;
}

/* Texel coordinates may count the replacement's texels rather than the skin's. */
static const mrw_material_image *find_canvas(const mrw_surface *surface, uint32_t flags)
{
    const mrw_slot *base = surface->program->roles[MRW_ROLE_BASE_TEXTURE];
    const mrw_slot *mode = surface->program->roles[MRW_ROLE_BASE_UV_MODE];
    const mrw_material_image *image = base ? surface->images[base->index] : NULL;
    bool counts = image && !image->homeless && mode && surface->values[mode->index] >= 0.5f &&
                  !(flags & MRW_MESH_CHROME);
    return counts ? image : NULL;
}

/* What a guarded mesh covers must stay the skin's. Added light covers as much as it is bright, and
 * another canvas would move a masked skin's holes, so those keep the stock colour too. */
static void fit_to_surface(const mrw_surface *surface, mrw_mesh_draw *mesh)
{
    mrw_mesh_record *record = &mesh->record;
    const mrw_material_image *canvas = find_canvas(surface, record->flags);
    bool adds = mesh->raster.blend == MRW_BLEND_ADD || mesh->raster.blend == MRW_BLEND_ADD_BY_ALPHA;
    bool moves_holes =
        canvas && (record->flags & MRW_MESH_MASKED) &&
        (canvas->width != record->skin_size[0] || canvas->height != record->skin_size[1]);
    if (surface->is_guarded)
        record->flags |= MRW_MESH_STOCK_ALPHA;
    if (surface->is_guarded && (adds || moves_holes)) {
        record->flags |= MRW_MESH_STOCK_COLOR;
    } else if (canvas) {
        record->skin_size[0] = (uint16_t)MRW_MIN(canvas->width, UINT16_MAX);
        record->skin_size[1] = (uint16_t)MRW_MIN(canvas->height, UINT16_MAX);
    }
}

static void choose_level(const mrw_material_program *program, mrw_packet *packet,
                         mrw_mesh_draw *mesh)
{
    uint8_t level = (uint8_t)(MRW_LEVEL_STUDIO + program->number);
    mesh->record.flags |=
        level == MRW_LEVEL_FINISH ? MRW_MESH_SURFACE | MRW_MESH_FINISH : MRW_MESH_SURFACE;
    mesh->level = level;
    packet->needs |= mrw_needs_level(level);
}

bool mrw_dress_packet(mrw_store *store, mrw_run *run, mrw_packet *packet,
                      const mrw_surface *const *surfaces, mrw_error *error)
{
    const mrw_surface *written = NULL;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh + i];
        const mrw_surface *surface = surfaces[mesh->texture_index];
        if (!surface)
            continue;
        if (surface != written) {
            written = surface;
            offset = run->stream.count;
            if (!write_record(store, &run->stream, surface, packet->record, error))
                return false;
        }
        mesh->record.packet = offset;
        mesh->surface_texels = (uint8_t)mrw_surface_texels(surface);
        fit_to_surface(surface, mesh);
        choose_level(surface->program, packet, mesh);
    }
    if (written && !run->knows_viewport) {
        if (!mrw_device_check_current(store->device, error))
            return false;
        mrw_view_set_viewport_uniform(&run->view,
                                      mrw_view_viewport(&run->view, store->device->backend));
        run->knows_viewport = true;
    }
    return true;
}

static bool is_role(const mrw_material_program *program, const mrw_slot *slot)
{
    for (mrw_role role = 0; role < MRW_ROLE_COUNT; role++) {
        if (program->roles[role] == slot)
            return true;
    }
    return false;
}

static void append_macro(char *text, size_t size, const mrw_slot *slot)
{
    static const char *const accessors[] = {[MRW_SLOT_SCALAR] = "load_scalar",
                                            [MRW_SLOT_VECTOR] = "load_vector",
                                            [MRW_SLOT_IMAGE] = "load_image"};
    size_t used = strlen(text);
    snprintf(text + used, size - used, "#define %s %s(%u)\n", slot->name, accessors[slot->kind],
             slot->index);
}

mrw_material_source mrw_surface_source(const mrw_material_program *program,
                                       mrw_parameter_macros *macros)
{
    macros->roles[0] = macros->others[0] = '\0';
    for (uint32_t i = 0; i < program->slot_count; i++) {
        if (is_role(program, &program->slots[i]))
            append_macro(macros->roles, sizeof macros->roles, &program->slots[i]);
        else
            append_macro(macros->others, sizeof macros->others, &program->slots[i]);
    }
    return (mrw_material_source){program->name,   macros->roles,     macros->others,
                                 program->vertex, program->fragment, program->has_contract};
}
