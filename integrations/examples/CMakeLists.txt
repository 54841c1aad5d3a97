add_executable(marrow-example-call-accounting call_accounting.c)
target_link_libraries(marrow-example-call-accounting PRIVATE marrow::marrow marrow::mock)
marrow_strict(marrow-example-call-accounting)

# Marrow links no GL library. This host does, as an engine would.
find_library(MARROW_EGL_LIBRARY EGL)
find_library(MARROW_GL_LIBRARY GL)
if(NOT MARROW_EGL_LIBRARY OR NOT MARROW_GL_LIBRARY)
  message(STATUS "Without libegl-dev and libgl-dev, the example host is not built")
  return()
endif()
add_executable(marrow-example-host-context host_context.c)
target_link_libraries(marrow-example-host-context PRIVATE
  marrow::marrow marrow_egl ${MARROW_EGL_LIBRARY} ${MARROW_GL_LIBRARY})
marrow_strict(marrow-example-host-context)
