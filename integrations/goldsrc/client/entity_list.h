/* r_mat_entities: which entity is which, for somebody who wants to bind a material to one. */
#ifndef MRW_CLIENT_ENTITY_LIST_H
#define MRW_CLIENT_ENTITY_LIST_H

#include "client/console.h"

#define ENTITY_LIST_DRAWS 64

typedef struct entity_list {
    uint32_t draws_left;
    int32_t listed[ENTITY_LIST_DRAWS];
    uint32_t listed_count;

    /* The draw that the last body part belonged to. */
    uint64_t view;
    uintptr_t header;
    int32_t entity;
} entity_list;

void entity_list_start(client_plugin *plugin, const console_arguments *arguments);
void entity_list_add_part(client_plugin *plugin, const mrw_part_report *part);

#endif
