# One file is both a Metamod plugin and an AMX Mod X module.
add_library(marrow_server MODULE
  commands.c entities.c finish.c module.c natives.c presets.c rules.c)
marrow_client_module(marrow_server marrow-server)
marrow_old_glibc(marrow_server)
target_link_libraries(marrow_server PRIVATE marrow::static)

# Metamod looks for GiveFnptrsToDll without the suffix that stdcall gives it.
if(MINGW)
  target_link_options(marrow_server PRIVATE LINKER:--kill-at)
elseif(MSVC)
  target_link_options(marrow_server PRIVATE /EXPORT:GiveFnptrsToDll=_GiveFnptrsToDll@8)
endif()
