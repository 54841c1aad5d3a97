/* Unless libzip is built in, it is loaded when the first .pk3 is opened, so a program that meets
 * none, or finds them all in the cache, neither needs it nor waits for it. */
#include "addons/game_files/archive.h"

#include "core/base/base.h"

#if defined(MRW_LIBZIP_NAME) || defined(MRW_BUILTIN_LIBZIP)

#include <errno.h>
#include <zip.h>

/* Deflate can say no more than this many bytes with one. */
#define GREATEST_RATIO 1032u

/* The library's functions. Each open archive has a copy. */
typedef struct libzip {
    zip_source_t *(*source_function_create)(zip_source_callback, void *, zip_error_t *);
    zip_int64_t (*source_seek_compute_offset)(zip_uint64_t, zip_uint64_t, void *, zip_uint64_t,
                                              zip_error_t *);
    void (*source_free)(zip_source_t *);
    zip_t *(*open_from_source)(zip_source_t *, int, zip_error_t *);
    zip_int64_t (*get_num_entries)(zip_t *, zip_flags_t);
    int (*stat_index)(zip_t *, zip_uint64_t, zip_flags_t, zip_stat_t *);
    zip_file_t *(*fopen_index)(zip_t *, zip_uint64_t, zip_flags_t);
    zip_int64_t (*fread)(zip_file_t *, void *, zip_uint64_t);
    int (*fclose)(zip_file_t *);
    void (*discard)(zip_t *);
} libzip;

/* An open archive. It owns its file. */
struct mrw_pk3 {
    libzip zip;
    const mrw_allocator *allocator;
    zip_t *archive;
    zip_file_t *entry; /* NULL unless one is open */
    FILE *file;
    uint64_t size, position;
    uint64_t read_budget; /* bytes that libzip may still read */
};

#ifdef MRW_BUILTIN_LIBZIP

#define FIND(name) (zip->name = zip_##name)
#define OPEN_LIBRARY() zip
#define LOADER_ERROR() ""

#else

#include <dlfcn.h>

/* It is never unloaded, so only the first call takes any time. */
#define OPEN_LIBRARY() dlopen(MRW_LIBZIP_NAME, RTLD_NOW | RTLD_LOCAL)
#define LOADER_ERROR dlerror
#define FIND(name) find_function(library, "zip_" #name, &zip->name)

static bool find_function(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

#endif

static bool load_libzip(libzip *zip, mrw_error *error)
{
    void *library = OPEN_LIBRARY();
    if (library && FIND(source_function_create) && FIND(source_seek_compute_offset) &&
        FIND(source_free) && FIND(open_from_source) && FIND(get_num_entries) && FIND(stat_index) &&
        FIND(fopen_index) && FIND(fread) && FIND(fclose) && FIND(discard))
        return true;
    return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "a .pk3 needs libzip: %s", LOADER_ERROR());
}

static zip_int64_t source_read(mrw_pk3 *pk3, void *data, uint64_t size)
{
    if (size > pk3->read_budget) {
        pk3->read_budget = 0;
        return -1;
    }
    size_t count = fread(data, 1, (size_t)size, pk3->file);
    pk3->read_budget -= count;
    pk3->position += count;
    return ferror(pk3->file) ? -1 : (zip_int64_t)count;
}

static zip_int64_t source_seek(mrw_pk3 *pk3, void *data, uint64_t size)
{
    zip_int64_t position =
        pk3->zip.source_seek_compute_offset(pk3->position, pk3->size, data, size, NULL);
    if (position < 0 || fseeko(pk3->file, position, SEEK_SET) != 0)
        return -1;
    pk3->position = (uint64_t)position;
    return 0;
}

/* libzip reads the file through this, since it has no bound of its own on a directory's size. */
static zip_int64_t source_callback(void *user, void *data, zip_uint64_t size,
                                   zip_source_cmd_t command)
{
    mrw_pk3 *pk3 = user;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return source_read(pk3, data, size);
    case ZIP_SOURCE_SEEK:
        return source_seek(pk3, data, size);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)pk3->position;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = pk3->size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        memcpy(data, (const int[]){ZIP_ER_READ, EIO}, 2 * sizeof(int));
        return 2 * sizeof(int);
    default:
        return 0;
    }
}

static bool explain_refusal(const mrw_pk3 *pk3, int code, mrw_error *error)
{
    if (pk3->read_budget == 0)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "its directory passes the limit of %u MiB",
                        MRW_LIMIT_ZIP_DIRECTORY_BYTES >> 20);
    if (ferror(pk3->file) || code == ZIP_ER_MEMORY)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
    if (code == ZIP_ER_MULTIDISK)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is one part of a split ZIP; join the parts");
    char magic[4] = {0};
    rewind(pk3->file);
    if (fread(magic, sizeof magic, 1, pk3->file) == 1 && memcmp(magic, "PK", 2) != 0)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "%s",
                        memcmp(magic, "PACK", 4) == 0 ? "it is a .pak archive; rename it"
                                                      : "it is not a ZIP archive");
    return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is cut short or damaged");
}

static bool read_directory(mrw_pk3 *pk3, mrw_error *error)
{
    zip_error_t cause = {0};
    zip_source_t *source = pk3->zip.source_function_create(source_callback, pk3, &cause);
    pk3->archive = source ? pk3->zip.open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!pk3->archive) {
        pk3->zip.source_free(source);
        return explain_refusal(pk3, cause.zip_err, error);
    }
    pk3->read_budget = UINT64_MAX;
    return true;
}

static void close_entry(mrw_pk3 *pk3)
{
    if (pk3->entry)
        pk3->zip.fclose(pk3->entry);
    pk3->entry = NULL;
}

static void close_archive(mrw_pk3 *pk3)
{
    assert(!pk3->entry);
    if (pk3->archive)
        pk3->zip.discard(pk3->archive);
    fclose(pk3->file);
    mrw_release(pk3->allocator, pk3);
}

static mrw_pk3 *open_archive(FILE *file, uint64_t size, const mrw_allocator *allocator,
                             mrw_error *error)
{
    mrw_pk3 *pk3 = mrw_allocate(allocator, 1, sizeof *pk3, error);
    if (!pk3) {
        fclose(file);
        return NULL;
    }
    *pk3 = (mrw_pk3){.allocator = allocator,
                     .file = file,
                     .size = size,
                     .read_budget = MRW_LIMIT_ZIP_DIRECTORY_BYTES};
    if (load_libzip(&pk3->zip, error) && read_directory(pk3, error))
        return pk3;
    close_archive(pk3);
    return NULL;
}

static bool list_entries(mrw_pk3 *pk3, mrw_listing_builder *builder, mrw_error *error)
{
    zip_int64_t count = pk3->zip.get_num_entries(pk3->archive, 0);
    if (count > MRW_LIMIT_ARCHIVE_ENTRIES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it has more than %u entries, which is the limit",
                        MRW_LIMIT_ARCHIVE_ENTRIES);
    mrw_checksum sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (pk3->zip.stat_index(pk3->archive, i, 0, &entry) != 0)
            return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
        if (entry.size > 0)
            mrw_checksum_add(&sum, entry.crc);
        if (entry.encryption_method != ZIP_EM_NONE)
            mrw_listing_skip(builder, entry.name, "is encrypted");
        else if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE)
            mrw_listing_skip(builder, entry.name,
                             "is compressed with something other than Deflate");
        else if (!mrw_listing_add(builder, entry.name, entry.size, i, error))
            return false;
    }
    builder->header.checksum = mrw_checksum_finish(&sum);
    builder->header.checksum_state = MRW_CHECKSUM_KNOWN;
    return true;
}

static bool has_plausible_size(const mrw_pk3 *pk3, const zip_stat_t *entry)
{
    if (entry->comp_size > pk3->size)
        return false;
    return entry->comp_method == ZIP_CM_STORE ? entry->size == entry->comp_size
                                              : entry->size <= entry->comp_size * GREATEST_RATIO;
}

static bool read_entry(mrw_pk3 *pk3, void *destination, size_t size, bool is_last, mrw_error *error)
{
    char more;
    return (pk3->zip.fread(pk3->entry, destination, size) == (zip_int64_t)size &&
            (!is_last || pk3->zip.fread(pk3->entry, &more, 1) == 0)) ||
           MRW_FAIL(error, MRW_ERROR_CORRUPT, "its data is damaged, or its stated size is untrue");
}

static bool open_entry(mrw_pk3 *pk3, const mrw_entry *entry, mrw_error *error)
{
    zip_stat_t stated;
    if (pk3->zip.stat_index(pk3->archive, entry->position, 0, &stated) != 0 ||
        stated.size != entry->size || !has_plausible_size(pk3, &stated))
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its stated size, %u bytes, is untrue",
                        entry->size);
    assert(!pk3->entry);
    pk3->entry = pk3->zip.fopen_index(pk3->archive, entry->position, 0);
    if (!pk3->entry)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its data is damaged");
    /* Nobody need read an empty file, so its size is put to the test now. */
    char nothing;
    return entry->size > 0 || read_entry(pk3, &nothing, 0, true, error);
}

const mrw_pk3_functions mrw_pk3_reader = {open_archive, list_entries, open_entry,
                                          read_entry,   close_entry,  close_archive};

#else

const mrw_pk3_functions mrw_pk3_reader = {0};

#endif
