/* Turns the sender's state into messages, in the order and the portions that NextClient's own
 * server module uses. */
#include "addons/bindings/codec.h"
#include "addons/bindings/sender.h"
#include "core/base/memory.h"

void mrw_send(const mrw_sender *sender, mrw_client_set clients, mrw_message message)
{
    for (uint32_t client = 0; clients; client++, clients >>= 1) {
        if (clients & 1)
            sender->desc.send(sender->desc.user, client, &message);
    }
}

static void send_string(mrw_sender *sender, mrw_client_set clients, uint16_t id)
{
    mrw_sent_string *string = &sender->strings[id - sender->desc.first_id];
    mrw_client_set lacking = clients & ~string->known_to;
    if (lacking)
        mrw_send(sender, lacking, mrw_encode_string(id, string->text));
    string->known_to |= lacking;
}

static void send_strings_of_pairs(mrw_sender *sender, mrw_client_set clients,
                                  const mrw_requests *requests)
{
    for (uint32_t i = 0; i < requests->pair_count; i++) {
        send_string(sender, clients, requests->pairs[i].preset);
        send_string(sender, clients, requests->pairs[i].material);
    }
}

static void send_pairs(const mrw_sender *sender, mrw_client_set clients,
                       const mrw_sent_entity *entity)
{
    const mrw_requests *requests = &entity->requests;
    for (uint32_t first = 0; first < requests->pair_count; first += MRW_PAIRS_PER_MESSAGE) {
        uint32_t portion = MRW_MIN(requests->pair_count - first, MRW_PAIRS_PER_MESSAGE);
        mrw_send(sender, clients,
                 mrw_encode_pairs(entity->record, requests->pairs + first, portion));
    }
}

void mrw_send_pairs_anew(mrw_sender *sender, mrw_client_set clients, const mrw_sent_entity *entity)
{
    send_strings_of_pairs(sender, clients, &entity->requests);
    mrw_send(sender, clients, mrw_encode_no_pairs(entity->record));
    send_pairs(sender, clients, entity);
}

void mrw_send_overrides(mrw_sender *sender, mrw_client_set clients, uint16_t record,
                        const mrw_override *overrides, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        send_string(sender, clients, overrides[i].key);
    for (uint32_t first = 0; first < count; first += MRW_OVERRIDES_PER_MESSAGE) {
        uint32_t portion = MRW_MIN(count - first, MRW_OVERRIDES_PER_MESSAGE);
        mrw_send(sender, clients, mrw_encode_overrides(record, overrides + first, portion));
    }
}

void mrw_send_whole_entity(mrw_sender *sender, mrw_client_set clients,
                           const mrw_sent_entity *entity)
{
    const mrw_requests *requests = &entity->requests;
    mrw_send(sender, clients, mrw_encode_create(entity->record, mrw_drawn_entity(sender, entity)));
    send_strings_of_pairs(sender, clients, requests);
    send_pairs(sender, clients, entity);
    mrw_send_overrides(sender, clients, entity->record, requests->overrides,
                       requests->override_count);
}
