/* The server's side. sender.c keeps its state, and sender_output.c tells clients about it. */
#ifndef MRW_BINDINGS_SENDER_H
#define MRW_BINDINGS_SENDER_H

#include "addons/bindings/requests.h"
#include "core/base/memory.h"

/* A bit for each client. */
typedef uint64_t mrw_client_set;

typedef struct mrw_sent_string {
    const char *text;
    uint32_t hash;
    mrw_client_set known_to;
} mrw_sent_string;

typedef struct mrw_sent_entity {
    mrw_requests requests;
    uint32_t pair_capacity, override_capacity;
    mrw_client_set out_of_range;
    uint16_t record;   /* 0 until it has had a binding or a parameter */
    uint16_t moved_to; /* 0 while it is drawn as itself */
} mrw_sent_entity;

struct mrw_sender {
    mrw_sender_desc desc;
    mrw_client_set clients;

    mrw_arena texts;
    uint32_t string_count;
    mrw_sent_string strings[MRW_MAX_SERVER_STRINGS]; /* ids count from desc.first_id */

    uint16_t last_record;
    bool records_wrapped;
    mrw_sent_entity entities[MRW_MAX_ENTITY + 1];
};

static inline uint32_t mrw_drawn_entity(const mrw_sender *sender, const mrw_sent_entity *entity)
{
    return entity->moved_to ? entity->moved_to : (uint32_t)(entity - sender->entities);
}

void mrw_send(const mrw_sender *sender, mrw_client_set clients, mrw_message message);

/* Each of these first sends a client the strings that it lacks. */

/* Empties the list of bindings, then sends all of it: the only way to state an order. */
void mrw_send_pairs_anew(mrw_sender *sender, mrw_client_set clients, const mrw_sent_entity *entity);
void mrw_send_overrides(mrw_sender *sender, mrw_client_set clients, uint16_t record,
                        const mrw_override *overrides, uint32_t count);
void mrw_send_whole_entity(mrw_sender *sender, mrw_client_set clients,
                           const mrw_sent_entity *entity);

#endif
