# These run the plugin inside Xash3D: see docs/contributor/engine-tests.md.
if(NOT TARGET marrow_client OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_library(marrow_director MODULE
  director/exports.c director/record.c director/scene.c director/script.c)
add_library(marrow_draw_counter MODULE director/draw_counter.c)
foreach(module marrow_director marrow_draw_counter)
  marrow_strict(${module})
  target_compile_definitions(${module} PRIVATE _GNU_SOURCE)
  target_link_libraries(${module} PRIVATE marrow_engine_abi marrow_gl_loader marrow_stb ${CMAKE_DL_LIBS})
  set_target_properties(${module} PROPERTIES C_VISIBILITY_PRESET hidden)
endforeach()

set(sanitizer "")
if(CMAKE_C_FLAGS MATCHES "sanitize=address")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

add_library(marrow_engine_harness STATIC
  harness/model_sets.c harness/comparison.c harness/engine.c harness/game.c harness/map.c
  harness/published_map.c)
marrow_strict(marrow_engine_harness)
target_link_libraries(marrow_engine_harness PUBLIC marrow_test_support marrow_stb)
target_compile_definitions(marrow_engine_harness PRIVATE _GNU_SOURCE
  PLUGIN_PATH="$<TARGET_FILE:marrow_client>"
  DIRECTOR_PATH="$<TARGET_FILE:marrow_director>"
  COUNTER_PATH="$<TARGET_FILE:marrow_draw_counter>"
  SERVER_PATH="$<TARGET_FILE:marrow_test_server>"
  GAME_SERVER_NAME="$<TARGET_FILE_NAME:marrow_game_server>"
  SHADER_CACHE_PATH="${CMAKE_CURRENT_BINARY_DIR}/shader_cache"
  SANITIZER="${sanitizer}")
add_dependencies(marrow_engine_harness
  marrow_client marrow_director marrow_draw_counter marrow_test_server)

foreach(name bench play tour)
  add_executable(marrow-engine-${name} ${name}.c)
  marrow_strict(marrow-engine-${name})
  target_compile_definitions(marrow-engine-${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(marrow-engine-${name} PRIVATE marrow_engine_harness)
  set_target_properties(marrow-engine-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

marrow_test(pictures LIBRARIES marrow_engine_harness VARIANTS generated real)
marrow_test(every_model LIBRARIES marrow_engine_harness)
marrow_test(variables LIBRARIES marrow_engine_harness)
marrow_test(view_model LIBRARIES marrow_engine_harness)
marrow_test(skins LIBRARIES marrow_engine_harness)
marrow_test(survival LIBRARIES marrow_engine_harness)
marrow_test(materials LIBRARIES marrow_engine_harness)
if(TARGET marrow_imgui)
  marrow_test(panel LIBRARIES marrow_engine_harness)

  # The panel is what enables C++.
  set(example ${PROJECT_SOURCE_DIR}/integrations/examples/plugin)
  add_library(marrow_example_plugin MODULE ${example}/exports.cpp ${example}/plugin.cpp)
  marrow_client_module(marrow_example_plugin marrow-example-plugin)
  marrow_bare_cxx(marrow_example_plugin)
  target_link_libraries(marrow_example_plugin PRIVATE marrow::goldsrc ${CMAKE_DL_LIBS})
  marrow_test(example_plugin LIBRARIES marrow_engine_harness)
  target_compile_definitions(test_engine_example_plugin PRIVATE
    EXAMPLE_PATH="$<TARGET_FILE:marrow_example_plugin>")
  add_dependencies(test_engine_example_plugin marrow_example_plugin)
endif()
if(TARGET marrow_corner_player)
  marrow_test(extra_view LIBRARIES marrow_engine_harness)
  target_compile_definitions(test_engine_extra_view PRIVATE _GNU_SOURCE
    PLUGIN_PATH="$<TARGET_FILE:marrow_client>" EXAMPLE_PATH="$<TARGET_FILE:marrow_corner_player>")
  add_dependencies(test_engine_extra_view marrow_corner_player)
endif()
marrow_test(server LIBRARIES marrow_engine_harness)
target_compile_definitions(test_engine_server PRIVATE MODULE_PATH="$<TARGET_FILE:marrow_server>"
  HAS_PANEL=$<TARGET_EXISTS:marrow_imgui> SAMPLE_FOLDER="${PROJECT_SOURCE_DIR}/integrations/server")
add_dependencies(test_engine_server marrow_server)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS engine TIMEOUT 900)
