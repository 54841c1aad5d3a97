# The proxy's wrappers again, with nothing exported but what Marrow.def names.
add_library(marrow_metahook MODULE metahook.c standalone_views.c Marrow.def
  ../client/exports.c ../client/real_client.c ../client/platform_windows.c)
marrow_client_module(marrow_metahook Marrow)
target_compile_definitions(marrow_metahook PRIVATE PROXY_EXPORTS_NOTHING)
target_link_libraries(marrow_metahook PRIVATE marrow_plugin marrow_gl_loader)

# The name by which other plugins look for StandaloneView. Marrow.dll loads it from this folder.
add_library(marrow_standalone_view MODULE StandaloneView.def)
set_target_properties(marrow_standalone_view PROPERTIES PREFIX "" OUTPUT_NAME StandaloneView
  LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:marrow_metahook>/Marrow LINKER_LANGUAGE C)
target_link_options(marrow_standalone_view PRIVATE -nostdlib LINKER:--entry=0)
add_dependencies(marrow_metahook marrow_standalone_view)
