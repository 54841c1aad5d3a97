install(TARGETS marrow_headers marrow_static marrow_default marrow_mock marrow_goldsrc marrow_fake_engine
        EXPORT marrow)

install(EXPORT marrow NAMESPACE marrow:: DESTINATION ${marrow_package_dir} FILE ${marrow_exports})

# Paths start from the .pc file itself, so that `cmake --install --prefix` and a move both work.
file(RELATIVE_PATH pc_include_dir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name marrow marrow-fake-engine marrow-goldsrc marrow-headers marrow-mock)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
if(UNIX)
  file(CREATE_LINK ../../libmarrow.a ${PROJECT_BINARY_DIR}/static-link SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/static-link DESTINATION ${CMAKE_INSTALL_LIBDIR}/marrow/static RENAME libmarrow.a)
endif()
