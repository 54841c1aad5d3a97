marrow_script_test(msvc/dll dll)
marrow_use_wine(msvc/dll)
marrow_script_test(msvc/source source)
marrow_use_wine(msvc/source)
