#include "addons/game_files/checksum.h"

#include <string.h>

/* The three rounds of RFC 1320. */
static void digest_block(uint32_t state[4], const uint32_t block[16])
{
    static const uint8_t shifts[3][4] = {{3, 7, 11, 19}, {3, 5, 9, 13}, {3, 9, 11, 15}};
    static const uint8_t swapped[4] = {0, 2, 1, 3};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (uint32_t step = 0; step < 48; step++) {
        uint32_t round = step / 16, row = step % 16 / 4, column = step % 4;
        if (round == 0)
            a += ((b & c) | (~b & d)) + block[step];
        else if (round == 1)
            a += ((b & c) | (b & d) | (c & d)) + block[column * 4 + row] + 0x5A827999u;
        else
            a += (b ^ c ^ d) + block[swapped[column] * 4 + swapped[row]] + 0x6ED9EBA1u;
        uint32_t rotated = a << shifts[round][column] | a >> (32 - shifts[round][column]);
        a = d;
        d = c;
        c = b;
        b = rotated;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

void mrw_checksum_add(mrw_checksum *sum, uint32_t crc)
{
    static const uint32_t start[4] = {0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u};
    if (sum->count == 0)
        memcpy(sum->state, start, sizeof start);
    sum->block[sum->count++ % 16] = crc;
    if (sum->count % 16 == 0)
        digest_block(sum->state, sum->block);
}

uint32_t mrw_checksum_finish(mrw_checksum *sum)
{
    uint64_t bits = (uint64_t)sum->count * 32;
    mrw_checksum_add(sum, 0x80);
    while (sum->count % 16 != 14)
        mrw_checksum_add(sum, 0);
    mrw_checksum_add(sum, (uint32_t)bits);
    mrw_checksum_add(sum, (uint32_t)(bits >> 32));
    return sum->state[0] ^ sum->state[1] ^ sum->state[2] ^ sum->state[3];
}

uint32_t mrw_crc32(uint32_t crc, const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xEDB88320u;
    }
    crc = ~crc;
    for (size_t i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 0xFF] ^ crc >> 8;
    return ~crc;
}
