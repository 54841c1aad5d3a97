/* The engine's models that the client has asked for, and Marrow's copy of each that was drawn. */
#ifndef MRW_INTERCEPTOR_MODELS_H
#define MRW_INTERCEPTOR_MODELS_H

#include "abi/studio.h"

#include <marrow/goldsrc.h>

#include <string.h>

/* What is known of one texture. */
typedef struct mrw_engine_texture {
    uint32_t flags;  /* when it was loaded */
    bool is_one_row; /* of several texels */
    /* Its GL name where entities share it, and for which slot and revision of the skins. */
    uint32_t name, slot, revision;
} mrw_engine_texture;

/* A file need not align its records. */
static inline uint32_t mrw_read_texture_field(const void *records, uint32_t texture, size_t offset)
{
    uint32_t value;
    memcpy(&value, (const uint8_t *)records + texture * sizeof(mrw_mdl_texture) + offset,
           sizeof value);
    return value;
}

/* It stays where it is until the map changes. */
typedef struct mrw_known_model {
    engine_model *model;
    /* Together these tell whether the engine has put another model in its place. */
    mrw_mdl_header *header;
    int32_t length;
    char name[64 + 1];

    mrw_model_id id;  /* null until the first draw */
    mrw_error *fault; /* NULL, or why it will never load */
    engine_model *companion;
    mrw_host_skin *skins; /* one for each texture, as are `textures` */
    mrw_engine_texture *textures;
    uint32_t texture_count;
} mrw_known_model;

/* An open hash table by engine_model, at most half full. */
typedef struct mrw_engine_models {
    mrw_known_model **slots;
    uint32_t capacity, count;
    mrw_known_model *latest;
} mrw_engine_models;

/* Notes that `model` lies at `header`, which is the only thing that a draw is sure to name. */
void mrw_note_engine_model(mrw_interceptor *self, engine_model *model, mrw_mdl_header *header);
mrw_known_model *mrw_find_engine_model(const mrw_engine_models *models,
                                       const mrw_mdl_header *header);

/* Gives the model of the current draw a drawable id, and returns the header that holds its
 * textures. This may make the engine load a file, and anything may happen meanwhile: the error is
 * MRW_ERROR_CANCELLED if the draw is no longer the current one. */
mrw_mdl_header *mrw_prepare_engine_model(mrw_interceptor *self, mrw_error *error);

/* Frees the records. Their ids are the renderer's to forget. */
void mrw_forget_engine_models(mrw_interceptor *self);

#endif
