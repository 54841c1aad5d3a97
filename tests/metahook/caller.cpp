/* A plugin that was written for StandaloneView, and knows nothing of Marrow. */
#include "msvc_side.h"

/* The SDK's ref_params_t. */
struct RefParams {
    float origin[3], angles[3];
    char unused[184];
    int viewport[4];
    int next_view, only_client_draws;
};

/* The light of one draw. */
struct Lighting {
    float color[3] = {1, 1, 1};
    float direction[3] = {-1, 0, 0};
    int ambient = 96, shade = 96;
    bool enabled = true;
};

class DrawFunctions
{
  public:
    virtual void DrawBrushModel(void *entity) = 0;
    virtual void DrawStudioModel(void *entity, void *source, const Lighting *lighting) = 0;
    virtual void DrawSpriteModel(void *entity) = 0;
    virtual bool SetupStudioPose(void *entity, void *source) = 0;
};

class __declspec(novtable) View
{
  public:
    virtual bool IsActive() const = 0;
    virtual void CalcRefdef(RefParams *params) = 0;
    virtual void OnBeforeRenderView() = 0;
    virtual void OnAfterRenderView() = 0;
    virtual void DrawNormalTriangles(DrawFunctions *draw) = 0;
    virtual void DrawTransparentTriangles(DrawFunctions *draw) = 0;
};

class Manager
{
  public:
    virtual ~Manager() = 0;
    virtual void RegisterStandaloneView(View *view) = 0;
    virtual void UnregisterStandaloneView(View *view) = 0;
};

caller_script caller_scripts[CALLER_VIEW_COUNT];
char caller_journal[64];

namespace
{

/* Looks at a model's front, from 64 units away and at half a player's height. */
class Preview final : public View
{
  public:
    constexpr explicit Preview(int number) : index(number)
    {
    }

    bool IsActive() const override
    {
        return caller_scripts[index].is_active;
    }

    void CalcRefdef(RefParams *params) override
    {
        note('C');
        params->origin[0] = 64;
        params->origin[2] = 36;
        params->angles[1] = 180;
        for (int i = 0; i < 4; i++)
            params->viewport[i] = caller_scripts[index].viewport[i];
    }

    void OnBeforeRenderView() override
    {
        note('B');
    }

    void OnAfterRenderView() override
    {
        note('A');
        caller_scripts[index].copy_out(index);
    }

    void DrawNormalTriangles(DrawFunctions *draw) override
    {
        note('N');
        caller_scripts[index].draw(draw);
    }

    void DrawTransparentTriangles(DrawFunctions * /*draw*/) override
    {
        note('T');
    }

  private:
    void note(char letter) const
    {
        char *end = caller_journal;
        while (*end)
            end++;
        end[0] = static_cast<char>(letter + index * ('a' - 'A'));
        end[1] = '\0';
    }

    int index;
};

Preview views[CALLER_VIEW_COUNT] = {Preview(0), Preview(1)};
Manager *manager;

} // namespace

bool caller_find_manager(const char *version)
{
    void *module = GetModuleHandleA("StandaloneView.dll");
    const factory create = module ? GetProcAddress(module, "CreateInterface") : nullptr;
    manager = create ? static_cast<Manager *>(create(version, nullptr)) : nullptr;
    return manager != nullptr;
}

void caller_register(int view)
{
    manager->RegisterStandaloneView(&views[view]);
}

void caller_unregister(int view)
{
    manager->UnregisterStandaloneView(&views[view]);
}

void caller_draw_model(void *functions, void *entity, void *source, caller_light light)
{
    Lighting lighting;
    lighting.enabled = light != LIGHT_DISABLED;
    if (light == LIGHT_GREEN)
        lighting.color[0] = lighting.color[2] = 0;
    static_cast<DrawFunctions *>(functions)->DrawStudioModel(
        entity, source, light == LIGHT_OF_WORLD ? nullptr : &lighting);
}

void caller_draw_brush(void *functions, void *entity)
{
    static_cast<DrawFunctions *>(functions)->DrawBrushModel(entity);
}

void caller_draw_sprite(void *functions, void *entity)
{
    static_cast<DrawFunctions *>(functions)->DrawSpriteModel(entity);
}

bool caller_set_up_pose(void *functions, void *entity, void *source)
{
    return static_cast<DrawFunctions *>(functions)->SetupStudioPose(entity, source);
}
