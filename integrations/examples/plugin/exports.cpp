/* What an engine loads in place of the game's client library, which GAME_CLIENT names. */
#include "plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT extern "C" __declspec(dllexport)
#define open_library LoadLibraryA
#define find_symbol GetProcAddress
#else
#include <dlfcn.h>
#define EXPORT extern "C" __attribute__((visibility("default")))
#define open_library(path) dlopen(path, RTLD_NOW)
#define find_symbol dlsym
#endif

/* In the order of Client. */
static const char *const names[] = {
    /* clang-format off */
    "Initialize", "HUD_Init", "HUD_VidInit", "HUD_Redraw", "HUD_UpdateClientData", "HUD_Reset",
    "HUD_PlayerMove", "HUD_PlayerMoveInit", "HUD_PlayerMoveTexture", "IN_ActivateMouse",
    "IN_DeactivateMouse", "IN_MouseEvent", "IN_ClearStates", "IN_Accumulate", "CL_CreateMove",
    "CL_IsThirdPerson", "CL_CameraOffset", "KB_Find", "CAM_Think", "V_CalcRefdef", "HUD_AddEntity",
    "HUD_CreateEntities", "HUD_DrawNormalTriangles", "HUD_DrawTransparentTriangles",
    "HUD_StudioEvent", "HUD_PostRunCmd", "HUD_Shutdown", "HUD_TxferLocalOverrides",
    "HUD_ProcessPlayerState", "HUD_TxferPredictionData", "Demo_ReadBuffer",
    "HUD_ConnectionlessPacket", "HUD_GetHullBounds", "HUD_Frame", "HUD_Key_Event",
    "HUD_TempEntUpdate", "HUD_GetUserEntity", "HUD_VoiceStatus", "HUD_DirectorMessage",
    "HUD_GetStudioModelInterface", "HUD_ChatInputPosition"
    /* clang-format on */
};
static_assert(sizeof names == sizeof(Client), "a name for each function");

static Function find_in(const char *library_name, const char *name)
{
    const auto library = library_name ? open_library(library_name) : nullptr;
    if (!library) {
        fprintf(stderr, "Cannot load %s\n",
                library_name ? library_name : "a game: set GAME_CLIENT");
        exit(EXIT_FAILURE);
    }
    return reinterpret_cast<Function>(find_symbol(library, name));
}

static Function find_in_game(const char *name)
{
    return find_in(getenv("GAME_CLIENT"), name);
}

static mrw_gl_function find_gl_function(void *, const char *name)
{
#ifdef _WIN32
    /* The library has GL 1.1, and the driver has the rest. */
    if (const Function old = find_in("opengl32.dll", name))
        return old;
    using Finder = Function(WINAPI *)(const char *);
    return reinterpret_cast<Finder>(find_in("opengl32.dll", "wglGetProcAddress"))(name);
#else
    using Finder = Function (*)(const char *);
    return reinterpret_cast<Finder>(find_in("libGL.so.1", "glXGetProcAddressARB"))(name);
#endif
}

/* Returns the first slot after those that both engines have. */
static Function *fill_table(Function *table)
{
    Function *slot = table;
    for (const char *name : names)
        *slot++ = find_in_game(name);

    mrw_interceptor_desc gl = {};
    gl.get_proc_address = find_gl_function;
    Client client;
    memcpy(&client, table, sizeof client);
    hook_client(client, gl);
    memcpy(table, &client, sizeof client);
    return slot;
}

/* GoldSrc asks this for all of a client's functions. */
EXPORT void F(Function *table)
{
    Function *rest = fill_table(table);
    rest[0] = find_in_game("HUD_GetPlayerTeam");
    rest[1] = find_in_game("ClientFactory");
}

/* Xash3D asks this. */
EXPORT void GetClientAPI(Function *table)
{
    *fill_table(table) = find_in_game("HUD_GetRenderInterface");
}
