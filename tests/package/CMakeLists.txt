# No sanitizer has anything to find here, and an instrumented library does not link into a plain
# program.
if(CMAKE_C_FLAGS MATCHES "-fsanitize" OR NOT MARROW_INSTALL)
  return()
endif()

# Runs SCRIPT.sh with the given arguments, in an environment that says where everything is.
function(marrow_package_test name script)
  add_test(NAME package/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${ARGN})
  set(environment
    CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND}
    CMAKE_GENERATOR=${CMAKE_GENERATOR}
    SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR}
    SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
  set_tests_properties(package/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

if(NOT BUILD_SHARED_LIBS)
  add_executable(draw-only ../../integrations/examples/host_context.c)
  target_compile_definitions(draw-only PRIVATE
    mrw_renderer_create_sized=mrw_renderer_create_bare_sized)
  target_link_libraries(draw-only PRIVATE
    $<TARGET_PROPERTY:marrow-example-host-context,LINK_LIBRARIES>)
  set_target_properties(draw-only PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  marrow_package_test(draw_only draw_only $<TARGET_FILE:draw-only>
                      $<TARGET_FILE:marrow-example-host-context>)
endif()
marrow_package_test(headers headers)
marrow_package_test(layers layers)
marrow_package_test(manual manual)
marrow_package_test(symbols symbols)
marrow_package_test(add_subdirectory consume add_subdirectory)
marrow_package_test(fetch_content consume fetch_content)
marrow_package_test(find_package consume find_package)
marrow_package_test(pkg_config consume pkg_config)
# Each install rewrites the build folder's manifest.
set_tests_properties(package/find_package package/pkg_config PROPERTIES RESOURCE_LOCK install)
