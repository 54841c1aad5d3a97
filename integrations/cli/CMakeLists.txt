add_executable(marrow_cli
  arguments.c cli.c compare.c description.c info.c json_reader.c main.c picture.c portrait.c render.c
  render_options.c scene.c scene_file.c)
marrow_strict(marrow_cli)
set_target_properties(marrow_cli PROPERTIES OUTPUT_NAME marrow)
target_link_libraries(marrow_cli PRIVATE marrow::static marrow_cglm marrow_cjson marrow_stb)
