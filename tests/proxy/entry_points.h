/* A client's exports as the engines know them, listed apart from the proxy's own list so that a
 * mistake in one shows.
 *
 * An argument is named for its type and place: p is a pointer, i an int, f a float and d a double.
 * The host has a different value under each name. */
#ifndef TESTS_PROXY_ENTRY_POINTS_H
#define TESTS_PROXY_ENTRY_POINTS_H

/* Lists take VOID(name, parameters, arguments) and VALUE(result, name, parameters, arguments), and
 * are in the order of the engines' tables. */
/* clang-format off */
#define MANDATORY(VOID, VALUE) \
    VALUE(int, Initialize, (char *engine, int client_version), (engine, client_version)) \
    VOID(HUD_Init, (void), ()) \
    VALUE(int, HUD_VidInit, (void), ()) \
    VALUE(int, HUD_Redraw, (float f1, int i2), (f1, i2)) \
    VALUE(int, HUD_UpdateClientData, (char *p1, float f2), (p1, f2)) \
    VOID(HUD_Reset, (void), ()) \
    VOID(HUD_PlayerMove, (char *p1, int i2), (p1, i2)) \
    VOID(HUD_PlayerMoveInit, (char *p1), (p1)) \
    VALUE(char, HUD_PlayerMoveTexture, (char *p1), (p1)) \
    VOID(IN_ActivateMouse, (void), ()) \
    VOID(IN_DeactivateMouse, (void), ()) \
    VOID(IN_MouseEvent, (int i1), (i1)) \
    VOID(IN_ClearStates, (void), ()) \
    VOID(IN_Accumulate, (void), ()) \
    VOID(CL_CreateMove, (float f1, char *p2, int i3), (f1, p2, i3)) \
    VALUE(int, CL_IsThirdPerson, (void), ()) \
    VOID(CL_CameraOffset, (char *p1), (p1)) \
    VALUE(char *, KB_Find, (char *p1), (p1)) \
    VOID(CAM_Think, (void), ()) \
    VOID(V_CalcRefdef, (char *p1), (p1)) \
    VALUE(int, HUD_AddEntity, (int i1, char *p2, char *p3), (i1, p2, p3)) \
    VOID(HUD_CreateEntities, (void), ()) \
    VOID(HUD_DrawNormalTriangles, (void), ()) \
    VOID(HUD_DrawTransparentTriangles, (void), ()) \
    VOID(HUD_StudioEvent, (char *p1, char *p2), (p1, p2)) \
    VOID(HUD_PostRunCmd, (char *p1, char *p2, char *p3, int i4, double d5, int i6), \
         (p1, p2, p3, i4, d5, i6)) \
    VOID(HUD_Shutdown, (void), ()) \
    VOID(HUD_TxferLocalOverrides, (char *p1, char *p2), (p1, p2)) \
    VOID(HUD_ProcessPlayerState, (char *p1, char *p2), (p1, p2)) \
    VOID(HUD_TxferPredictionData, (char *p1, char *p2, char *p3, char *p4, char *p5, char *p6), \
         (p1, p2, p3, p4, p5, p6)) \
    VOID(Demo_ReadBuffer, (int i1, char *p2), (i1, p2)) \
    VALUE(int, HUD_ConnectionlessPacket, (char *p1, char *p2, char *p3, char *p4), \
          (p1, p2, p3, p4)) \
    VALUE(int, HUD_GetHullBounds, (int i1, char *p2, char *p3), (i1, p2, p3)) \
    VOID(HUD_Frame, (double d1), (d1)) \
    VALUE(int, HUD_Key_Event, (int i1, int i2, char *p3), (i1, i2, p3)) \
    VOID(HUD_TempEntUpdate, \
         (double d1, double d2, double d3, char *p4, char *p5, char *p6, char *p7), \
         (d1, d2, d3, p4, p5, p6, p7)) \
    VALUE(char *, HUD_GetUserEntity, (int i1), (i1))

#define IN_BOTH_TABLES(VOID, VALUE) \
    VOID(HUD_VoiceStatus, (int i1, int i2), (i1, i2)) \
    VOID(HUD_DirectorMessage, (int i1, char *p2), (i1, p2)) \
    VALUE(int, HUD_GetStudioModelInterface, (int studio_version, char *p2, char *studio), \
          (studio_version, p2, studio)) \
    VOID(HUD_ChatInputPosition, (char *p1, char *p2), (p1, p2))

#define IN_GOLDSRC_TABLE(VOID, VALUE) \
    VALUE(int, HUD_GetPlayerTeam, (int i1), (i1)) \
    VALUE(char *, ClientFactory, (void), ())

#define IN_XASH3D_TABLE(VOID, VALUE) \
    VALUE(int, HUD_GetRenderInterface, (int render_version, char *render, char *p3), \
          (render_version, render, p3))

/* They follow IN_XASH3D_TABLE, and the proxy does not export them. */
#define EXTENSIONS(VOID, VALUE) \
    VOID(HUD_ClipMoveToEntity, (char *p1, char *p2, char *p3, char *p4, char *p5, char *p6), \
         (p1, p2, p3, p4, p5, p6)) \
    VALUE(int, IN_ClientTouchEvent, (int i1, int i2, float f3, float f4, float f5, float f6), \
          (i1, i2, f3, f4, f5, f6)) \
    VOID(IN_ClientMoveEvent, (float f1, float f2), (f1, f2)) \
    VOID(IN_ClientLookEvent, (float f1, float f2), (f1, f2)) \
    VALUE(int, HUD_GetSoundInterface, (int i1, char *p2, char *p3), (i1, p2, p3)) \
    VALUE(int, Voice_StartChannel, (int i1, char *p2, int i3), (i1, p2, i3))

#define IN_NO_TABLE(VOID, VALUE) \
    VALUE(char *, CreateInterface, (char *p1, char *p2), (p1, p2)) \
    VALUE(int, HUD_MobilityInterface, (char *p1), (p1)) \
    VOID(InitVGUISupportAPI, (char *p1), (p1))

#define GOLDSRC_TABLE(VOID, VALUE) \
    MANDATORY(VOID, VALUE) IN_BOTH_TABLES(VOID, VALUE) IN_GOLDSRC_TABLE(VOID, VALUE)
#define XASH3D_TABLE(VOID, VALUE) \
    MANDATORY(VOID, VALUE) IN_BOTH_TABLES(VOID, VALUE) IN_XASH3D_TABLE(VOID, VALUE) \
    EXTENSIONS(VOID, VALUE)
#define ENTRY_POINTS(VOID, VALUE) \
    XASH3D_TABLE(VOID, VALUE) IN_GOLDSRC_TABLE(VOID, VALUE) IN_NO_TABLE(VOID, VALUE)
/* clang-format on */

#define VOID_INDEX(name, parameters, arguments) ENTRY_##name,
#define VALUE_INDEX(result, name, parameters, arguments) ENTRY_##name,
typedef enum entry_point {
    ENTRY_POINTS(VOID_INDEX, VALUE_INDEX) ENTRY_COUNT
} entry_point;

/* Up to here, an entry point's number is its slot in Xash3D's table. */
#define XASH3D_SLOT_COUNT ENTRY_HUD_GetPlayerTeam

/* What the fake client returns: different for each, never zero, and within a char. */
#define FAKE_RESULT(entry) ((int)(entry) + 20)

#endif
