# An initial cache, for `cmake -C`: a machine that has none of Marrow's dependencies. Debian's copies
# stand in for the downloads, in the same layouts.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/nothing CACHE PATH "")
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY CACHE STRING "")
endforeach()
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON CACHE BOOL "")
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")

set(sources ${CMAKE_BINARY_DIR}/sources)
file(COPY /usr/include/cglm DESTINATION ${sources}/cglm/include)
file(COPY /usr/include/GL/glcorearb.h DESTINATION ${sources}/gl)
file(COPY /usr/include/EGL /usr/include/KHR DESTINATION ${sources}/egl/api)
foreach(name cglm gl egl)
  string(TOUPPER ${name} pin)
  set(FETCHCONTENT_SOURCE_DIR_MARROW_${pin} ${sources}/${name} CACHE PATH "")
endforeach()
set(FETCHCONTENT_SOURCE_DIR_MARROW_STB /usr/local/src/libstb CACHE PATH "")
set(FETCHCONTENT_SOURCE_DIR_MARROW_CJSON /usr/local/src/cjson CACHE PATH "")

# As in a prefix that cglm shares with another cJSON.
file(WRITE ${sources}/cglm/include/cjson/cJSON.h "#error This is not the cJSON that is linked.\n")
