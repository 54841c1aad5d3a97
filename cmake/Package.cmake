# `cpack` in the build folder packs all that is installed, as an archive and for Debian.
set(CPACK_GENERATOR TGZ DEB)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_VENDOR "The Marrow project")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "The library with its headers, the command line and the game plugin.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
# A source package would sweep up the build folders; `git archive` makes one.
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded when they are needed, so no binary names them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libosmesa6 | libegl-mesa0, libzip4")

include(CPack)
