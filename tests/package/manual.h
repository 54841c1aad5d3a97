/* What the manual's examples take for granted in the program round them. */
#include <marrow/fake_engine.h>
#include <marrow/goldsrc_views.h>
#include <marrow/marrow.h>

#include <assert.h>
#include <stdio.h>

extern mrw_error error;
extern mrw_renderer *renderer;
extern mrw_model_id model, gign, rifle, pistol;
extern mrw_camera camera;
extern mrw_vec3 origin;
extern mrw_extra_api *api;
extern const mrw_extra_view_desc corner_view;
extern size_t count;
extern uint32_t picked_texture, run, player, weapon;
extern float value, time;
extern FILE *file;
extern struct {
    const mrw_transform *bones;
    float wear;
} players[], weapons[];

mrw_gl_function find_gl_function(void *user, const char *name);
bool write_to_file(void *user, const char *text, size_t size);
void draw_models(mrw_renderer *renderer);
void draw_world_and_models(void), draw_view_model(void), draw_main_view(void), disconnect(void);
void show_message(const char *text);

/* The game's SDK. */
enum {
    MSG_ONE
};
extern int message_ids[];
extern struct {
    int (*HUD_GetStudioModelInterface)(int version, void **drawing, void *studio);
} real_client;
void *CreateInterface(const char *name, int *result);
void *INDEXENT(uint32_t index);
void MESSAGE_BEGIN(int destination, int message, const float *origin, void *entity);
void WRITE_BYTE(int byte);
void MESSAGE_END(void);
