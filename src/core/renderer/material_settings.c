/* The public calls that concern all materials: switches, reloading and checking. */
#include "core/base/descriptor.h"
#include "core/renderer/renderer.h"

void mrw_set_materials_enabled(mrw_renderer *renderer, bool enabled)
{
    renderer->materials.disabled = !enabled;
}

void mrw_set_connected(mrw_renderer *renderer, bool connected)
{
    mrw_materials_set_connected(&renderer->materials, connected);
}

void mrw_set_own_game(mrw_renderer *renderer, bool in_own_game)
{
    mrw_materials_set_own_game(&renderer->materials, in_own_game);
}

bool mrw_is_connected(const mrw_renderer *renderer)
{
    return renderer->materials.connected;
}

bool mrw_set_material_directory(mrw_renderer *renderer, const char *directory, mrw_error *error)
{
    return mrw_renderer_check_alive(renderer, error) &&
           mrw_materials_set_directory(&renderer->materials, directory, error);
}

void mrw_reload_materials(mrw_renderer *renderer, const char *path)
{
    mrw_materials_reload(&renderer->materials, path);
}

bool mrw_check_materials_sized(mrw_renderer *renderer, const mrw_check_desc *desc, size_t desc_size,
                               mrw_error *error)
{
    mrw_check_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    return mrw_renderer_check_alive(renderer, error) &&
           mrw_materials_check(&renderer->materials, &given, error);
}
