add_library(marrow_test_programs STATIC flag_model.c pictures.c program.c)
marrow_strict(marrow_test_programs)
target_link_libraries(marrow_test_programs PUBLIC marrow_test_support marrow_cjson marrow_stb)
target_compile_definitions(marrow_test_programs PUBLIC MARROW_PATH="$<TARGET_FILE:marrow_cli>"
  PRIVATE SUPPRESSIONS_PATH="${CMAKE_CURRENT_SOURCE_DIR}/mesa_leaks.txt")
add_dependencies(marrow_test_programs marrow_cli)

foreach(name bad_files benchmark compare drivers examples info materials out_of_memory outputs
             real_models reference_frames render_options scene_files sheet texture_maps usage
             viewing)
  marrow_test(${name} LIBRARIES marrow_test_programs)
endforeach()
marrow_test(replacement_skins LIBRARIES marrow_test_programs)
marrow_test(animations LIBRARIES marrow_test_programs marrow_animation)
marrow_test(find_game LIBRARIES marrow_common)
marrow_test(real_crowd)
if(TARGET marrow_client)
  marrow_test(install LIBRARIES marrow_test_programs)
  target_compile_definitions(test_tools_install PRIVATE PLUGIN_PATH="$<TARGET_FILE:marrow_client>")
  add_dependencies(test_tools_install marrow_client)
endif()

marrow_test(benchmark_reports LIBRARIES marrow_test_programs marrow_bench_parts)
foreach(test test_tools_benchmark test_tools_benchmark_reports)
  target_compile_definitions(${test} PRIVATE BENCH_PATH="$<TARGET_FILE:marrow-bench>")
  add_dependencies(${test} marrow-bench)
endforeach()

target_compile_definitions(test_tools_examples PRIVATE
  HOST_CONTEXT_PATH="$<TARGET_FILE:marrow-example-host-context>"
  CALL_ACCOUNTING_PATH="$<TARGET_FILE:marrow-example-call-accounting>")
add_dependencies(test_tools_examples marrow-example-host-context marrow-example-call-accounting)

target_compile_definitions(test_tools_materials PRIVATE
  FINISHES_PATH="${PROJECT_SOURCE_DIR}/integrations/examples/finishes" PROGRAMS_PATH="$<TARGET_FILE_DIR:marrow_cli>")
add_dependencies(test_tools_materials marrow-samples)

# The command line as it is built without giflib and libwebp. These objects win over the library's.
set(cli ${PROJECT_SOURCE_DIR}/integrations/cli)
add_executable(marrow_no_animation ${cli}/main.c ${cli}/animation.c)
marrow_strict(marrow_no_animation)
target_link_libraries(marrow_no_animation PRIVATE marrow_verbs)
target_compile_definitions(test_tools_animations PRIVATE NO_ANIMATION_PATH="$<TARGET_FILE:marrow_no_animation>")
add_dependencies(test_tools_animations marrow_no_animation)
