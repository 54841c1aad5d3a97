add_executable(marrow-bench
    main.c
    measure.c
    memory.c
    models.c
    paths.c
    poses.c
    scalar_pose.c
    scene.c
    stock_draw.c
    stock_model.c
    stock_shade.c)
target_link_libraries(marrow-bench PRIVATE
    marrow::marrow marrow::mock marrow_samples marrow_cglm marrow_cjson marrow_glad marrow_stb m)
set_target_properties(marrow-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
marrow_strict(marrow-bench)

add_subdirectory(files)
