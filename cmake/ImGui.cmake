# Dear ImGui draws the panel in the game. It is compiled from Debian's source package, since the
# binary in libimgui-dev needs the C++ runtime, and exists for one system only.
option(MARROW_PANEL "With the plugin, build the panel where Dear ImGui's source is found" ON)
if(NOT MARROW_PLUGIN OR NOT MARROW_PANEL)
  return()
endif()

find_path(MARROW_IMGUI_SOURCE_DIR imgui.cpp PATHS /usr/local/src/imgui
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(MARROW_IMGUI_SOURCE_DIR)
  include(CheckLanguage)
  check_language(CXX)
endif()
if(NOT MARROW_IMGUI_SOURCE_DIR OR NOT CMAKE_CXX_COMPILER)
  message(STATUS "Without Dear ImGui's source and a C++ compiler, the plugin has no panel")
  return()
endif()

# Whatever links the panel stays a C program, which needs no libstdc++.
enable_language(CXX)
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")

function(marrow_bare_cxx target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics)
  endif()
endfunction()

file(CONFIGURE OUTPUT imgui/all.cpp CONTENT [[
#include <imgui.cpp>
#include <imgui_draw.cpp>
#include <imgui_tables.cpp>
#include <imgui_widgets.cpp>
]])
add_library(marrow_imgui STATIC ${PROJECT_BINARY_DIR}/imgui/all.cpp)
marrow_bare_cxx(marrow_imgui)
target_include_directories(marrow_imgui SYSTEM PUBLIC ${MARROW_IMGUI_SOURCE_DIR})
target_link_libraries(marrow_imgui PUBLIC ${marrow_system_libraries})
target_compile_definitions(marrow_imgui PUBLIC IMGUI_DISABLE_DEMO_WINDOWS IMGUI_DISABLE_METRICS_WINDOW
  IMGUI_DISABLE_FILE_FUNCTIONS IMGUI_DISABLE_WIN32_FUNCTIONS)
if(NOT MSVC)
  # Optimising or instrumenting it would cost each build more time than that is worth.
  target_compile_options(marrow_imgui PRIVATE -Og -w -fno-sanitize=all)
endif()
