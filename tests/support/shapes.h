/* The smallest models that a test of accounting or parsing needs. */
#ifndef TESTS_SUPPORT_SHAPES_H
#define TESTS_SUPPORT_SHAPES_H

#include <mdl_writer.h>

/* One body part with one triangle on bone 0, whose corners are the origin, Y = 1 and Z = 2. */
extern const sample_body_part test_triangle_part;

/* Writes `model`, with test_triangle_part if it has no body part. */
sample_files test_write_triangle(sample_model model);

/* One submodel with a mesh for each letter: opaque, masked, chrome or additive by its initial.
 * Equal letters share a texture. */
sample_files test_write_meshes(const char *name, const char *letters);

/* A written file's header and records, for a test to damage. */
static inline mrw_mdl_header *test_header(const sample_files *files)
{
    return (mrw_mdl_header *)files->files[0].data;
}

static inline void *test_record(const sample_files *files, int32_t offset)
{
    return (char *)files->files[0].data + offset;
}

#endif
