/* The four user messages with which a server gives entities their materials, and a sender that
 * writes them. The sender needs no renderer and no GL. The client's side is in bindings.h.
 *
 * Threads: one thread owns a sender. */
#ifndef MARROW_WIRE_H
#define MARROW_WIRE_H

#include <marrow/base.h>

MRW_BEGIN_DECLARATIONS

#define MRW_MAX_MESSAGE_SIZE 192     /* bytes of payload */
#define MRW_MAX_STRING_LENGTH 189    /* bytes of a path, a name or a key */
#define MRW_MAX_SERVER_STRINGS 2048  /* different paths, names and keys on one map */
#define MRW_MAX_ENTITY 4095          /* entities count from 1 */
#define MRW_MAX_ENTITY_REQUESTS 1024 /* bindings of one entity, and also its parameters */
#define MRW_MAX_CLIENTS 64           /* clients are any numbers below this */

typedef enum mrw_message_kind {
    MRW_MESSAGE_STRING,
    MRW_MESSAGE_CREATE,
    MRW_MESSAGE_UPDATE,
    MRW_MESSAGE_DESTROY,
    MRW_MESSAGE_KIND_COUNT
} mrw_message_kind;

/* The name to register or hook with the engine, such as "nsync_create". NULL for any other kind. */
MRW_API const char *mrw_message_name(mrw_message_kind kind);

/* Another name for the same message, of at most 11 characters, which is all that Valve's own server
 * takes. A client hooks both. NextClient knows only the first. */
MRW_API const char *mrw_message_short_name(mrw_message_kind kind);

typedef struct mrw_message {
    mrw_message_kind kind;
    uint32_t size; /* in bytes */
    uint8_t payload[MRW_MAX_MESSAGE_SIZE];
} mrw_message;

/* Remembers each entity's bindings and parameters, and what each client has been told. A call sends
 * its messages before it returns, unless a budget holds them back. One that fails, or that changes
 * nothing, sends none. */
typedef struct mrw_sender mrw_sender;

typedef struct mrw_sender_desc {
    /* Sends one variable-length user message, reliably and in order. It must not call back. */
    void (*send)(void *user, uint32_t client, const mrw_message *message);
    void *user;
    mrw_allocator allocator;
    /* The lowest id of a string or a record, at most 61440; 0 means 1. Raise it if something else
     * on the server sends these messages too. */
    uint32_t first_id;
    /* The bytes that a client may be sent between two calls of mrw_sender_refill, with 2 for each
     * message's header; 0 means any number. An engine drops a client whose reliable buffer
     * overflows. It can be passed by one entity's lists and two strings, which the next repays. */
    size_t budget;
} mrw_sender_desc;

MRW_API mrw_sender *mrw_sender_create_sized(const mrw_sender_desc *desc, size_t desc_size,
                                            mrw_error *error);

/* `send` is required. Any later call that would pass a limit above is MRW_ERROR_LIMIT. */
static inline mrw_sender *mrw_sender_create(const mrw_sender_desc *desc, mrw_error *error)
{
    return mrw_sender_create_sized(desc, sizeof *desc, error);
}

/* Sends nothing. NULL is ignored. */
MRW_API void mrw_sender_destroy(mrw_sender *sender);

/* Forgets every entity, string and client, as clients do between maps. Sends nothing. */
MRW_API void mrw_sender_change_map(mrw_sender *sender);

/* Sends a client the whole state, and every change from now on. Adding it again starts afresh, as
 * for another player in the same slot. With a budget, it is sent nothing until its first refill. */
MRW_API bool mrw_sender_add_client(mrw_sender *sender, uint32_t client, mrw_error *error);
MRW_API void mrw_sender_remove_client(mrw_sender *sender, uint32_t client);

/* Renews a client's budget, and spends it first on the entities that it is behind on, each in its
 * latest state. Returns whether it has caught up. Call it at a steady rate. */
MRW_API bool mrw_sender_refill(mrw_sender *sender, uint32_t client);

/* Appends a material of a preset file to the entity's list, unless it is there already. Where two
 * are for the same texture, the later one shows. The server never opens the file. */
MRW_API bool mrw_sender_bind(mrw_sender *sender, uint32_t entity, const char *preset,
                             const char *material, mrw_error *error);

/* Keeps the parameters. Fails with MRW_ERROR_NOT_FOUND if that material is not bound. */
MRW_API bool mrw_sender_unbind(mrw_sender *sender, uint32_t entity, const char *preset,
                               const char *material, mrw_error *error);

/* Overrides an instance scalar, before or after binding. `key` is "uWear" for all of the entity's
 * materials, or "slide.bmp/uWear" for that of one texture. */
MRW_API bool mrw_sender_set_parameter(mrw_sender *sender, uint32_t entity, const char *key,
                                      float value, mrw_error *error);

/* Brings back the preset's value. Fails with MRW_ERROR_NOT_FOUND if the key is not set. */
MRW_API bool mrw_sender_remove_parameter(mrw_sender *sender, uint32_t entity, const char *key,
                                         mrw_error *error);

/* Shows the entity's materials on `drawn_entity`, as a weapon's are shown on the player who carries
 * it. At first they are shown on the entity itself. */
MRW_API bool mrw_sender_move(mrw_sender *sender, uint32_t entity, uint32_t drawn_entity,
                             mrw_error *error);

/* Takes an entity from a client that is too far away to need it, or sends it again in full. At
 * first every entity is in every client's range. */
MRW_API bool mrw_sender_set_in_range(mrw_sender *sender, uint32_t entity, uint32_t client,
                                     bool in_range, mrw_error *error);

/* Forgets all about an entity, its move and its ranges too. Call it when the entity is freed. */
MRW_API void mrw_sender_clear(mrw_sender *sender, uint32_t entity);

MRW_END_DECLARATIONS

#endif
