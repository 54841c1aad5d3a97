/* Everything that an engine looks up in a client library. */
#ifndef MRW_CLIENT_EXPORTS_H
#define MRW_CLIENT_EXPORTS_H

#include "abi/client.h"

/* X(kind, result, name, parameters, arguments). An ACTION or a QUERY is only forwarded, and without
 * the real function a QUERY gives zero. A WRAPPED one is written out in exports.c.
 *
 * The order is that of the table which a client's export F fills. */
/* clang-format off */
#define CLIENT_EXPORTS(X) \
    X(WRAPPED, int, Initialize, (engine_client_api *engine, int version), ()) \
    X(WRAPPED, void, HUD_Init, (void), ()) \
    X(WRAPPED, int, HUD_VidInit, (void), ()) \
    X(WRAPPED, int, HUD_Redraw, (float time, int intermission), ()) \
    X(QUERY, int, HUD_UpdateClientData, (void *data, float time), (data, time)) \
    X(ACTION, void, HUD_Reset, (void), ()) \
    X(ACTION, void, HUD_PlayerMove, (void *move, int on_server), (move, on_server)) \
    X(ACTION, void, HUD_PlayerMoveInit, (void *move), (move)) \
    X(QUERY, char, HUD_PlayerMoveTexture, (char *texture), (texture)) \
    X(WRAPPED, void, IN_ActivateMouse, (void), ()) \
    X(WRAPPED, void, IN_DeactivateMouse, (void), ()) \
    X(WRAPPED, void, IN_MouseEvent, (int buttons), ()) \
    X(ACTION, void, IN_ClearStates, (void), ()) \
    X(ACTION, void, IN_Accumulate, (void), ()) \
    X(ACTION, void, CL_CreateMove, (float duration, void *command, int active), \
      (duration, command, active)) \
    X(QUERY, int, CL_IsThirdPerson, (void), ()) \
    X(ACTION, void, CL_CameraOffset, (float *offset), (offset)) \
    X(QUERY, void *, KB_Find, (const char *button), (button)) \
    X(ACTION, void, CAM_Think, (void), ()) \
    X(WRAPPED, void, V_CalcRefdef, (void *view), ()) \
    X(WRAPPED, int, HUD_AddEntity, (int type, void *entity, const char *model), ()) \
    X(ACTION, void, HUD_CreateEntities, (void), ()) \
    X(WRAPPED, void, HUD_DrawNormalTriangles, (void), ()) \
    X(WRAPPED, void, HUD_DrawTransparentTriangles, (void), ()) \
    X(WRAPPED, void, HUD_StudioEvent, (const void *event, const void *entity), ()) \
    X(ACTION, void, HUD_PostRunCmd, \
      (void *from, void *to, void *command, int first_run, double time, unsigned seed), \
      (from, to, command, first_run, time, seed)) \
    X(WRAPPED, void, HUD_Shutdown, (void), ()) \
    X(ACTION, void, HUD_TxferLocalOverrides, (void *state, const void *client), (state, client)) \
    X(ACTION, void, HUD_ProcessPlayerState, (void *to, const void *from), (to, from)) \
    X(ACTION, void, HUD_TxferPredictionData, \
      (void *state, const void *old_state, void *client, const void *old_client, void *weapons, \
       const void *old_weapons), \
      (state, old_state, client, old_client, weapons, old_weapons)) \
    X(ACTION, void, Demo_ReadBuffer, (int size, void *bytes), (size, bytes)) \
    X(QUERY, int, HUD_ConnectionlessPacket, \
      (const void *sender, const char *text, char *reply, int *reply_size), \
      (sender, text, reply, reply_size)) \
    X(QUERY, int, HUD_GetHullBounds, (int hull, float *low, float *high), (hull, low, high)) \
    X(WRAPPED, void, HUD_Frame, (double duration), ()) \
    X(WRAPPED, int, HUD_Key_Event, (int down, int key, const char *binding), ()) \
    X(WRAPPED, void, HUD_TempEntUpdate, \
      (double duration, double time, double gravity, void *unused_list, void *active_list, \
       int (*show)(void *entity), engine_function play_sound), \
      ()) \
    X(QUERY, void *, HUD_GetUserEntity, (int index), (index)) \
    /* From here on a client may lack them. */ \
    X(ACTION, void, HUD_VoiceStatus, (int entity, int talking), (entity, talking)) \
    X(ACTION, void, HUD_DirectorMessage, (int size, void *bytes), (size, bytes)) \
    X(WRAPPED, int, HUD_GetStudioModelInterface, (int version, void *drawing, void *studio), ()) \
    X(ACTION, void, HUD_ChatInputPosition, (int *x, int *y), (x, y)) \
    /* From here on Xash3D's table differs. */ \
    X(QUERY, int, HUD_GetPlayerTeam, (int player), (player)) \
    X(WRAPPED, engine_function, ClientFactory, (void), ()) \
    /* From here on they are not in F's table. */ \
    X(WRAPPED, void *, CreateInterface, (const char *wanted, int *failed), ()) \
    X(WRAPPED, int, HUD_GetRenderInterface, \
      (int version, const engine_render_api *api, void *callbacks), ()) \
    X(QUERY, int, HUD_MobilityInterface, (void *api), (api)) \
    /* A game with VGUI built in has no menus without this. If it fills in nothing, Xash3D calls \
     * nothing. */ \
    X(ACTION, void, InitVGUISupportAPI, (void *api), (api))
/* clang-format on */

/* Xash3D acts differently if one of these so much as exists, so they are never exported by name. */
#define CLIENT_EXTENSION_NAMES                                                                     \
    "HUD_ClipMoveToEntity", "IN_ClientTouchEvent", "IN_ClientMoveEvent", "IN_ClientLookEvent",     \
        "HUD_GetSoundInterface", "Voice_StartChannel"

#define CLIENT_INDEX(kind, result, name, parameters, arguments) CLIENT_##name,
enum {
    CLIENT_EXPORTS(CLIENT_INDEX) CLIENT_EXPORT_COUNT,
    CLIENT_MANDATORY_COUNT = CLIENT_HUD_VoiceStatus,
    CLIENT_COMMON_COUNT = CLIENT_HUD_GetPlayerTeam,
    CLIENT_GOLDSRC_COUNT = CLIENT_CreateInterface,
    CLIENT_EXTENSION_COUNT = 6
};

/* What a client's export GetClientAPI fills. An older Xash3D's ends sooner. */
typedef struct client_xash3d_table {
    engine_function common[CLIENT_COMMON_COUNT];
    engine_function get_render_interface;
    engine_function extensions[CLIENT_EXTENSION_COUNT];
} client_xash3d_table;

/* For a loader that has opened the client itself, and hands over the engine's table of its
 * functions. Puts the wrapped entry points there, which then call what they replaced. */
void proxy_wrap_table(engine_function table[CLIENT_GOLDSRC_COUNT]);

/* NULL outside Initialize and HUD_Shutdown, and where the plugin cannot run. */
struct client_plugin *proxy_plugin(void);

static_assert(CLIENT_MANDATORY_COUNT == 37 && CLIENT_GOLDSRC_COUNT == 43, "cldll_func_t");
static_assert(sizeof(client_xash3d_table) == 48 * sizeof(void *), "Xash3D's cldll_func_t");

#endif
