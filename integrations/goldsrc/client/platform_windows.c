#include "client/platform.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Paths are wide, because Xash3D runs from folders that the ANSI code page cannot spell. */
enum {
    PATH_CAPACITY = 4096
};

static const wchar_t gl_library[] = L"opengl32.dll";

static platform_function find_in_gl_library(const char *name)
{
    HMODULE library = GetModuleHandleW(gl_library);
    return library ? platform_find_function(library, name) : NULL;
}

mrw_gl_function platform_find_gl_function(void *user, const char *name)
{
    (void)user;
    /* The library has GL 1.1, and the driver has the rest. */
    platform_function function = find_in_gl_library(name);
    platform_function find = find_in_gl_library("wglGetProcAddress");
    if (function || !find)
        return function;
    function = ((platform_function(WINAPI *)(const char *))find)(name);
    /* Some drivers report a failure as a small number. */
    intptr_t address = (intptr_t)function;
    return address >= -1 && address <= 3 ? NULL : function;
}

void *platform_current_gl_context(void *user)
{
    (void)user; /* nothing pins the library, so it is looked up each time */
    platform_function get = find_in_gl_library("wglGetCurrentContext");
    return get ? ((void *(WINAPI *)(void))get)() : NULL;
}

static HMODULE find_module_at(const void *address)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       address, &module);
    return module;
}

platform_function platform_find_function_beside(platform_function neighbor, const char *name)
{
    const void *address;
    memcpy(&address, &neighbor, sizeof address);
    HMODULE module = find_module_at(address);
    return module ? platform_find_function(module, name) : NULL;
}

void platform_show_error(const char *text)
{
    HMODULE library = GetModuleHandleW(L"user32.dll");
    platform_function show = library ? platform_find_function(library, "MessageBoxW") : NULL;
    wchar_t wide_text[1024] = L"";
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide_text, 1023);
    if (show)
        ((int(WINAPI *)(HWND, LPCWSTR, LPCWSTR, UINT))show)(NULL, wide_text, L"Marrow",
                                                            MB_ICONERROR | MB_TOPMOST);
}

bool platform_make_folder(const char *path)
{
    return CreateDirectoryA(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS;
}

static void *open_library(const wchar_t *path, platform_failure *failure)
{
    HMODULE library = LoadLibraryW(path);
    if (library)
        return library;

    DWORD code = GetLastError();
    char cause[200] = "", name[400] = "";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0, cause,
                   sizeof cause, NULL);
    cause[strcspn(cause, ".\r\n")] = '\0';
    WideCharToMultiByte(CP_UTF8, 0, path, -1, name, sizeof name - 1, NULL, NULL);
    snprintf(failure->text, sizeof failure->text, "%s: %s (error %lu)", name, cause, code);
    platform_note_encryption(failure, _wfopen(path, L"rb"), name);
    return NULL;
}

void *platform_open_library(const char *path, platform_failure *failure)
{
    wchar_t wide_path[PATH_CAPACITY] = L"";
    MultiByteToWideChar(CP_ACP, 0, path, -1, wide_path, PATH_CAPACITY - 1);
    return open_library(wide_path, failure);
}

void *platform_open_library_beside_plugin(const char *name, platform_failure *failure)
{
    wchar_t path[PATH_CAPACITY + MAX_PATH] = L"";
    GetModuleFileNameW(find_module_at(gl_library), path, PATH_CAPACITY);
    wchar_t *slash = wcsrchr(path, L'\\');
    MultiByteToWideChar(CP_ACP, 0, name, -1, slash ? slash + 1 : path, MAX_PATH);
    return open_library(path, failure);
}

platform_function platform_find_function(void *library, const char *name)
{
    return (platform_function)GetProcAddress(library, name);
}

void platform_close_library(void *library)
{
    FreeLibrary(library);
}
