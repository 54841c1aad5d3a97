/* The BCn formats, each of which stores 4x4 texels in a block. Any bytes are a valid block. */
#ifndef MRW_REPLACEMENT_SKINS_BLOCK_COMPRESSION_H
#define MRW_REPLACEMENT_SKINS_BLOCK_COMPRESSION_H

#include <stdint.h>

/* Gives RGBA, top row first. A block has 8 bytes in BC1, and 16 in the others. */
typedef void mrw_block_decoder(const uint8_t *block, uint8_t texels[16][4]);

mrw_block_decoder mrw_skins_decode_bc1, mrw_skins_decode_bc2, mrw_skins_decode_bc3,
    mrw_skins_decode_bc7;

/* It stores red and green. Blue becomes what makes them a unit normal. */
mrw_block_decoder mrw_skins_decode_bc5;

/* The `count` bits, at most 32, from bit `first` on. The lowest bit of a byte comes first. */
static inline uint32_t mrw_bits_at(const uint8_t *bytes, uint32_t first, uint32_t count)
{
    uint64_t window = 0;
    for (uint32_t end = (first + count + 7) / 8; end > first / 8; end--)
        window = window << 8 | bytes[end - 1];
    return (uint32_t)(window >> first % 8 & ((1ull << count) - 1));
}

#endif
