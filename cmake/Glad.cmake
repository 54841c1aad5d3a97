find_program(MARROW_GLAD glad)
marrow_require(MARROW_GLAD python3-glad)

set(marrow_glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${marrow_glad_dir}/src/gl.c ${marrow_glad_dir}/include/glad/gl.h
  COMMAND ${MARROW_GLAD} --quiet --reproducible --api gl:compatibility=4.6
          --extensions GL_KHR_debug,GL_ARB_buffer_storage,GL_ARB_clip_control,GL_ARB_multi_bind,GL_ARB_texture_filter_anisotropic,GL_EXT_texture_filter_anisotropic
          --out-path ${marrow_glad_dir} c --mx
  COMMENT "Generating the GL loader"
  VERBATIM)
add_custom_target(marrow_glad_header DEPENDS ${marrow_glad_dir}/include/glad/gl.h)
marrow_private_copy(marrow_glad ${marrow_glad_dir}/src/gl.c ${marrow_glad_dir}/include)
target_compile_definitions(marrow_glad_objects PUBLIC
  gladLoadGLContext=mrw_glad_load gladLoadGLContextUserPtr=mrw_glad_load_with_user)
add_dependencies(marrow_glad_objects marrow_glad_header)
