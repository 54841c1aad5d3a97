# What is downloaded for a dependency that the machine lacks. With no network, set
# FETCHCONTENT_SOURCE_DIR_MARROW_CGLM, and so on, to a folder that has the same layout.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# Marrow takes only their files, so SOURCE_SUBDIR names a folder that has no CMakeLists.txt.
function(marrow_pin name url hash)
  FetchContent_Declare(${name} URL ${url} URL_HASH ${hash} SOURCE_SUBDIR none ${ARGN})
endfunction()

marrow_pin(marrow_cglm https://github.com/recp/cglm/archive/v0.9.6.tar.gz
  SHA512=5493b9c19a9aae556e579f41687d8e7184aa0b03d4c5358975521102fe8dbb456493f858512564b2c30093bbd2ea801f0280592a54cc5454045fcac762e71eaf)
marrow_pin(marrow_stb https://github.com/nothings/stb/archive/f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31.tar.gz
  SHA512=4a733aefb816a366c999663e3d482144616721b26c321ee5dd0dce611a34050b6aef97d46bd2c4f8a9631d83b097491a7ce88607fd9493d880aaa94567a68cce)
marrow_pin(marrow_egl https://github.com/KhronosGroup/EGL-Registry/archive/3ae2b7c48690d2ce13cc6db3db02dfc0572be65e.tar.gz
  SHA512=c7b09ded4964fa427546bd345a29325105b79079b59642214dc8f04de113f42de2bc4272dbbbd4a801d92afc20297442fdfa12043a0900cf1e2b1cd83f260883)
marrow_pin(marrow_cjson https://github.com/DaveGamble/cJSON/archive/v1.7.19.tar.gz
  SHA512=7b22bdd05b8e0bf8b24ab79db128dbab9f8c2c167f4b1d3073922b8ff1e0f0e8917322283d6d4091002f014f42692984f4f641761f05965d3b66fb3eca14dc46)
# One header, since its repository also holds every specification.
marrow_pin(marrow_gl https://raw.githubusercontent.com/KhronosGroup/OpenGL-Registry/a30033d3e812c9bf10094f1010374a6b15e192eb/api/GL/glcorearb.h
  SHA256=65fae555a8b3b5709099837001e0c14228b3e45651e2d0fa2ad22649833921e1 DOWNLOAD_NO_EXTRACT ON)
