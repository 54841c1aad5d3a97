marrow_script_test(msvc/dll dll $<BOOL:${MARROW_OFFSCREEN}>)
marrow_use_wine(msvc/dll)
