/* An archive's identity, as in Quake 3: MD4 over the CRC-32s of its entries that are not empty, in
 * the order of its directory, with the digest's four words folded into one. */
#ifndef MRW_GAME_FILES_CHECKSUM_H
#define MRW_GAME_FILES_CHECKSUM_H

#include <marrow/base.h>

/* Zeroed is empty. */
typedef struct mrw_checksum {
    uint32_t state[4], block[16];
    uint32_t count; /* of words */
} mrw_checksum;

void mrw_checksum_add(mrw_checksum *sum, uint32_t crc);
uint32_t mrw_checksum_finish(mrw_checksum *sum);

/* ZIP's. It starts from 0, and goes on from an earlier result. */
uint32_t mrw_crc32(uint32_t crc, const uint8_t *bytes, size_t size);

#endif
