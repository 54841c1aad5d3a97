include(${PROJECT_SOURCE_DIR}/cmake/Animation.cmake)

# All but main is a library, so that the fuzzer can reach the reader of scene files.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(marrow_verbs STATIC ${sources})
marrow_strict(marrow_verbs)
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/marrow)
target_compile_definitions(marrow_verbs PRIVATE MARROW_PLUGIN_FOLDER="${plugin_folder}")
target_include_directories(marrow_verbs INTERFACE .)
target_link_libraries(marrow_verbs PUBLIC marrow::static marrow_cglm marrow_cjson marrow_stb marrow_common
                      PRIVATE marrow_animation)

add_executable(marrow_cli main.c)
marrow_strict(marrow_cli)
set_target_properties(marrow_cli PROPERTIES OUTPUT_NAME marrow)
target_link_libraries(marrow_cli PRIVATE marrow_verbs)
