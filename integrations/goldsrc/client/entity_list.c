#include "client/state.h"

#include <inttypes.h>

void entity_list_start(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    plugin->entities = (entity_list){.draws_left = ENTITY_LIST_DRAWS};
    console_say(plugin, "listing the entities of the next %d model draws", ENTITY_LIST_DRAWS);
}

void entity_list_add_part(client_plugin *plugin, const mrw_part_report *part)
{
    entity_list *self = &plugin->entities;
    bool same_draw =
        self->view == plugin->view && self->header == part->header && self->entity == part->entity;
    if (self->draws_left == 0 || same_draw)
        return;
    self->draws_left--;
    self->view = plugin->view;
    self->header = part->header;
    self->entity = part->entity;

    for (uint32_t i = 0; i < self->listed_count; i++)
        if (self->listed[i] == part->entity)
            return;
    self->listed[self->listed_count++] = part->entity;
    console_print(plugin, "entity %" PRId32 ": %s", part->entity, part->model);
}
