include(CMakePackageConfigHelpers)

install(DIRECTORY include/marrow TYPE INCLUDE)
install(TARGETS marrow_headers marrow_static marrow_shared marrow_default marrow_mock marrow_goldsrc
        EXPORT marrow)
if(MARROW_TOOLS)
  install(TARGETS marrow_cli)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/marrow)
install(EXPORT marrow NAMESPACE marrow:: FILE marrow-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(marrow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/marrow-config-version.cmake DESTINATION ${package_dir})

# Paths start from the .pc file itself, so that `cmake --install --prefix` and a move both work.
file(RELATIVE_PATH pc_include_dir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name marrow marrow-goldsrc marrow-mock)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
