/* A model of MetaHookSv: its calls to a plugin in their order, and the services that Marrow uses.
 */
#include "msvc_side.h"

class Plugin
{
  public:
    virtual ~Plugin() = 0;
    virtual void Init(void **api, void *interfaces, void *saved) = 0;
    virtual void Shutdown() = 0;
    virtual void LoadEngine(void *engine) = 0;
    virtual void LoadClient(void *table) = 0;
    virtual void ExitGame(int result) = 0;
    virtual const char *GetVersion() = 0;
};

namespace
{

/* What QueryPluginInfo fills in. */
struct PluginInfo {
    int index;
    const char *name, *path, *version;
    int interface_version;
    void *base;
    unsigned size;
};

using Function = void (*)();

loader_setup game;
void *library;
Plugin *plugin;
void *api[116];
Function replacement, *original;

void *inline_hook(Function target, Function hook, Function *trampoline)
{
    if (target != *game.render_view)
        return nullptr;
    replacement = hook;
    original = trampoline;
    return &replacement;
}

void *engine_base()
{
    return &game;
}

int engine_type()
{
    return game.engine_type;
}

void *client_base()
{
    return game.client_base;
}

int next_plugin(int after, PluginInfo *info)
{
    const char *const names[] = {"VGUI2Extension.dll", "Marrow.dll", game.other_plugin, nullptr};
    if (!names[after + 1])
        return 0;
    *info = {after + 1, names[after + 1], "", "", 4, nullptr, 0};
    return 1;
}

int resolve(void *base, const char *name, int kind, void **address)
{
    /* Of the names that are asked for, just the functions start with a capital. */
    const int right_kind = *name < 'a' ? 1 : 2;
    *address = base == &game && kind == right_kind ? game.find_symbol(name) : nullptr;
    return *address ? 0 : 1;
}

void unexpected()
{
    __builtin_trap();
}

void fill_api()
{
    for (void *&entry : api)
        entry = reinterpret_cast<void *>(unexpected);
    api[1] = reinterpret_cast<void *>(inline_hook);
    api[8] = reinterpret_cast<void *>(engine_base);
    api[22] = reinterpret_cast<void *>(engine_type);
    api[30] = reinterpret_cast<void *>(client_base);
    api[33] = reinterpret_cast<void *>(next_plugin);
    if (!game.is_old)
        api[97] = reinterpret_cast<void *>(resolve);
    api[game.is_old ? 94 : 115] = nullptr;
}

} // namespace

const char *loader_start(const loader_setup *setup, void *engine)
{
    game = *setup;
    replacement = nullptr;
    fill_api();
    library = LoadLibraryA("valve\\metahook\\plugins\\Marrow.dll");
    const factory create = library ? GetProcAddress(library, "CreateInterface") : nullptr;
    if (!create || create("METAHOOK_PLUGIN_API_VERSION003", nullptr))
        return nullptr;
    plugin = static_cast<Plugin *>(create("METAHOOK_PLUGIN_API_VERSION004", nullptr));
    plugin->Init(api, nullptr, nullptr);
    plugin->LoadEngine(engine);
    return plugin->GetVersion();
}

void loader_load_client(void *table)
{
    plugin->LoadClient(table);
    if (replacement) {
        *original = *game.render_view;
        *game.render_view = replacement;
    }
}

void loader_stop()
{
    plugin->ExitGame(0);
    plugin->Shutdown();
    FreeLibrary(library);
}
