# The component `library`: what every program that links Marrow needs. scripts/package takes it from
# the build for Windows, which has no other install rules.
include(CMakePackageConfigHelpers)
set(marrow_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/marrow)

install(DIRECTORY include/marrow TYPE INCLUDE COMPONENT library)
install(TARGETS marrow_shared EXPORT marrow COMPONENT library)
write_basic_package_version_file(marrow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/marrow-config-version.cmake
        DESTINATION ${marrow_package_dir} COMPONENT library)

set(marrow_exports marrow-config.cmake)
if(marrow_import_library)
  set(marrow_exports marrow-targets.cmake)
  configure_package_config_file(cmake/marrow-config.cmake.in marrow-config.cmake
    INSTALL_DESTINATION ${marrow_package_dir} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
  install(FILES ${PROJECT_BINARY_DIR}/marrow-config.cmake
          DESTINATION ${marrow_package_dir} COMPONENT library)
  install(FILES ${marrow_import_library} TYPE LIB COMPONENT library)
endif()
