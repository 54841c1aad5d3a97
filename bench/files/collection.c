#include "collection.h"

#include "../fail.h"

#include <archive_writer.h>

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>

static char scratch[COLLECTION_PATH_SIZE / 2];

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static void make_scratch(void)
{
    const char *folder = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/marrow-bench-XXXXXX",
             folder && *folder ? folder : "/tmp");
    if (!mkdtemp(scratch))
        bench_fail(scratch, strerror(errno));
    atexit(remove_scratch);
}

void collection_name(uint32_t archive, uint32_t entry, char name[COLLECTION_NAME_SIZE])
{
    static const char *const kinds[][2] = {
        {"models", "mdl"}, {"materials", "png"}, {"textures", "tga"}, {"sound", "wav"}};
    snprintf(name, COLLECTION_NAME_SIZE, "%s/map_%05u/asset_%03u.%s", kinds[entry % 4][0], archive,
             entry, kinds[entry % 4][1]);
}

static void write_archive(collection *made, uint32_t archive)
{
    char names[COLLECTION_ENTRIES][COLLECTION_NAME_SIZE], path[COLLECTION_PATH_SIZE + 32];
    sample_entry entries[COLLECTION_ENTRIES];
    for (uint32_t i = 0; i < COLLECTION_ENTRIES; i++) {
        collection_name(archive, i, names[i]);
        entries[i] = (sample_entry){names[i], names[i], strlen(names[i]), .method = 8};
        made->name_bytes += entries[i].size + 1;
    }
    sample_buffer zip = sample_write_pk3(entries, COLLECTION_ENTRIES);
    snprintf(path, sizeof path, "%s/map_%05u.pk3", made->game, archive);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(zip.data, zip.size, 1, file) != 1 || fclose(file) != 0)
        bench_fail(path, strerror(errno));
    free(zip.data);
}

void collection_create(collection *made, uint32_t archive_count)
{
    if (!*scratch)
        make_scratch();
    *made = (collection){.archive_count = archive_count};
    char root[sizeof scratch + 16];
    snprintf(root, sizeof root, "%s/XXXXXX", scratch);
    if (!mkdtemp(root))
        bench_fail(root, strerror(errno));
    snprintf(made->game, sizeof made->game, "%s/valve", root);
    snprintf(made->cache, sizeof made->cache, "%s.index", root);
    if (mkdir(made->game, 0777) != 0)
        bench_fail(made->game, strerror(errno));
    for (uint32_t archive = 0; archive < archive_count; archive++)
        write_archive(made, archive);
}
