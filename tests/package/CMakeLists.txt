# No sanitizer has anything to find here, and an instrumented library does not link into a plain
# program.
if(CMAKE_C_FLAGS MATCHES "-fsanitize" OR NOT MARROW_INSTALL)
  return()
endif()

if(NOT BUILD_SHARED_LIBS)
  add_executable(draw-only ../../integrations/examples/host_context.c)
  target_compile_definitions(draw-only PRIVATE
    mrw_renderer_create_sized=mrw_renderer_create_bare_sized)
  target_link_libraries(draw-only PRIVATE
    $<TARGET_PROPERTY:marrow-example-host-context,LINK_LIBRARIES>)
  set_target_properties(draw-only PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  marrow_script_test(package/draw_only draw_only $<TARGET_FILE:draw-only>
                      $<TARGET_FILE:marrow-example-host-context>)
endif()
marrow_script_test(package/bare_machine bare_machine)
marrow_script_test(package/headers headers)
marrow_script_test(package/layers layers)
marrow_script_test(package/manual manual)
marrow_script_test(package/symbols symbols)
marrow_script_test(package/add_subdirectory consume add_subdirectory)
marrow_script_test(package/fetch_content consume fetch_content)
marrow_script_test(package/find_package consume find_package)
marrow_script_test(package/pkg_config consume pkg_config)
# Each install rewrites the build folder's manifest.
set_tests_properties(package/find_package package/pkg_config PROPERTIES RESOURCE_LOCK install)
