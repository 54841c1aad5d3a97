/* What the plugin needs of the engine's tables, so that it builds with no SDK. */
#pragma once

using Function = void (*)();

/* The start of cl_enginefunc_t. */
struct Engine {
    Function before_commands[17];
    int (*add_command)(const char *name, Function run);
    Function before_print[22];
    void (*print)(const char *format, ...);
    Function before_variables[31];
    void *(*find_variable)(const char *name);
    Function before_triangles[9];
    void *triangles;
};

/* cldll_func_t, as far as GoldSrc's and Xash3D's are the same. */
struct Client {
    int (*Initialize)(Engine *engine, int version);
    Function HUD_Init;
    int (*HUD_VidInit)();
    int (*HUD_Redraw)(float time, int intermission);
    Function before_view[15];
    void (*V_CalcRefdef)(void *view);
    int (*HUD_AddEntity)(int type, void *entity, const char *model);
    Function HUD_CreateEntities;
    void (*HUD_DrawNormalTriangles)();
    void (*HUD_DrawTransparentTriangles)();
    void (*HUD_StudioEvent)(const void *event, const void *entity);
    Function HUD_PostRunCmd;
    void (*HUD_Shutdown)();
    Function before_frame[6];
    void (*HUD_Frame)(double duration);
    Function before_studio[5];
    int (*HUD_GetStudioModelInterface)(int version, void *drawing, void *studio);
    Function HUD_ChatInputPosition;
};
