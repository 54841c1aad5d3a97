add_library(marrow_test_game STATIC game.c game_models.c model_engine.c rasterizer.c)
marrow_strict(marrow_test_game)
target_link_libraries(marrow_test_game PUBLIC marrow::fake_engine marrow_engine_abi marrow_test_canvas)

foreach(name sequences barriers refusals models lifetime team_colors shadows hosts)
  marrow_test(${name} LIBRARIES marrow_test_game)
endforeach()
marrow_test(pictures LIBRARIES marrow_test_game VARIANTS goldsrc xash3d)
marrow_test(fake_engine LIBRARIES marrow::fake_engine marrow_gl_loader)

# What the core offers an engine, with no interceptor.
marrow_test(resident_models)
marrow_test(timing)
marrow_test(lasting_skins LIBRARIES marrow_test_canvas VARIANTS osmesa-compatibility egl-core-only33)
