/* A plugin's test of its whole path, with no game, no GL and no file. */
#include <marrow/fake_engine.h>
#include <marrow/goldsrc.h>
#include <marrow/mock.h>

#include <cstdio>

static mrw_interceptor *interceptor;

int main()
{
    mrw_fake_engine_desc game = {};
    game.calc_refdef = [](void *) { mrw_interceptor_begin_pass(interceptor, MRW_PASS_OPAQUE); };
    game.draw_normal_triangles = [](void *) { mrw_interceptor_end_view(interceptor); };
    mrw_fake_engine *engine = mrw_fake_engine_create(&game, nullptr);
    mrw_mock *mock = mrw_mock_create(nullptr);

    mrw_interceptor_desc plugin = {};
    plugin.get_proc_address = mrw_fake_engine_get_proc_address;
    plugin.backend = mrw_mock_get_backend(mock);
    interceptor = mrw_interceptor_create(&plugin, nullptr);
    void *studio = mrw_fake_engine_get_tables(engine)->studio_api;
    mrw_fake_engine_set_client_tables(engine, mrw_interceptor_patch_studio_api(interceptor, studio),
                                      nullptr);

    mrw_fake_engine_make_model(engine, "models/man.mdl", "o", nullptr);
    mrw_fake_entity_desc man = {};
    man.model = "models/man.mdl";
    for (man.index = 1; man.index <= 3; man.index++)
        mrw_fake_engine_add_entity(engine, &man, nullptr);
    bool passed = mrw_fake_engine_run_frame(engine, nullptr) &&
                  mrw_mock_get_totals(mock)->multi_draws == 1 &&
                  mrw_mock_get_draw(mock, 0)->range_count == 3;
    std::fputs(mrw_mock_print_draws(mock), stdout);

    mrw_interceptor_destroy(interceptor);
    mrw_fake_engine_destroy(engine);
    mrw_mock_destroy(mock);
    return passed ? 0 : 1;
}
