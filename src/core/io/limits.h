/* What documents, presets, manifests and images may hold. docs/artist/materials.md lists them. */
#ifndef MRW_IO_LIMITS_H
#define MRW_IO_LIMITS_H

enum {
    MRW_LIMIT_JSON_BYTES = 1 << 20,
    MRW_LIMIT_JSON_DEPTH = 32,
    MRW_LIMIT_NUMBER_LETTERS = 63, /* all that cJSON reads of one */

    MRW_LIMIT_DOCUMENT_ENTRIES = 64,
    MRW_LIMIT_PRESET_ENTRIES = 128,
    MRW_LIMIT_PARAMETERS = 64,
    MRW_LIMIT_CHOICES = 64,
    MRW_LIMIT_OVERLAYS = 8,
    MRW_LIMIT_IMAGES_IN_FILE = 64,

    /* In bytes. */
    MRW_LIMIT_NAME = 64, /* of a program, a parameter or a contract */
    MRW_LIMIT_PATH = 128,
    MRW_LIMIT_SHORT_PATH = 96, /* of an image in a preset, and of a strings file */

    MRW_LIMIT_IMAGE_PIXELS = 1 << 20,
    MRW_LIMIT_IMAGE_FILE_BYTES = 16 << 20, /* twice the largest image at 16 bits, uncompressed */
    MRW_LIMIT_IMAGE_CACHE_BYTES = 256 << 20
};

#endif
