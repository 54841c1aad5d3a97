find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(MARROW_GTK QUIET IMPORTED_TARGET gtk4>=4.6 epoxy)
endif()
if(NOT MARROW_GTK_FOUND)
  message(STATUS "marrow-editor is left out: it needs GTK 4.6 or later (libgtk-4-dev)")
  return()
endif()

pkg_get_variable(compile_resources gio-2.0 glib_compile_resources)
add_custom_command(
  OUTPUT resources.c
  COMMAND ${compile_resources} --generate-source --sourcedir=${CMAKE_CURRENT_SOURCE_DIR}
          --target=resources.c ${CMAKE_CURRENT_SOURCE_DIR}/resources.xml
  DEPENDS resources.xml style.css window.ui
  VERBATIM)
add_library(marrow_editor_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/resources.c)
target_link_libraries(marrow_editor_resources PUBLIC PkgConfig::MARROW_GTK)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(marrow-editor ${sources})
marrow_strict(marrow-editor)
# Later versions then do not warn of what they have deprecated.
target_compile_definitions(marrow-editor PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6)
target_link_libraries(marrow-editor PRIVATE marrow::static marrow_editor_resources marrow_common marrow_stb)
if(MARROW_INSTALL)
  install(TARGETS marrow-editor)
endif()
