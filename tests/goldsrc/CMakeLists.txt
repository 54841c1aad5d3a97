add_library(marrow_model_engine STATIC
  engine_meshes.c engine_models.c engine_shadows.c engine_tables.c model_client.c model_engine.c
  fake_gl.c)
marrow_strict(marrow_model_engine)
target_link_libraries(marrow_model_engine PUBLIC marrow_engine_abi marrow_test_canvas)

add_library(marrow_test_game STATIC game.c game_models.c)
marrow_strict(marrow_test_game)
target_link_libraries(marrow_test_game PUBLIC marrow::goldsrc marrow_model_engine)

foreach(name sequences barriers refusals models lifetime team_colors shadows hosts)
  marrow_test(${name} LIBRARIES marrow_test_game)
endforeach()
marrow_test(pictures LIBRARIES marrow_test_game VARIANTS goldsrc xash3d)

# What the core offers an engine, with no interceptor.
marrow_test(resident_models)
marrow_test(timing)
marrow_test(lasting_skins LIBRARIES marrow_test_canvas VARIANTS osmesa-compatibility egl-core-only33)
