# Another project: it gets Marrow in one of three ways, then uses it in a program and in a plugin.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

if(MARROW_SOURCE)
  add_subdirectory(${MARROW_SOURCE} marrow)
elseif(MARROW_URL)
  include(FetchContent)
  FetchContent_Declare(marrow GIT_REPOSITORY ${MARROW_URL} GIT_TAG main)
  FetchContent_MakeAvailable(marrow)
else()
  find_package(marrow 0.1 REQUIRED)
  add_executable(program_shared ${EXAMPLE})
  target_link_libraries(program_shared PRIVATE marrow::shared marrow::mock)
endif()

if(CMAKE_BUILD_TYPE OR CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  message(FATAL_ERROR "Marrow changed the settings of the project that uses it.")
endif()

add_executable(program ${EXAMPLE})
target_link_libraries(program PRIVATE marrow::marrow marrow::mock)

add_library(plugin MODULE plugin.cpp)
set_target_properties(plugin PROPERTIES PREFIX "" CXX_STANDARD 11)
target_link_libraries(plugin PRIVATE marrow::marrow marrow::mock)
target_link_options(plugin PRIVATE LINKER:--no-undefined)

add_executable(plugin_host plugin_host.c)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
