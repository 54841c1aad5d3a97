/* Four floats at a time: in SSE2 where there is that, and otherwise in plain C with the same
 * results. */
#ifndef MRW_POSE_LANES_H
#define MRW_POSE_LANES_H

#include <stdbool.h>
#include <stdint.h>

#if !defined MRW_PLAIN_LANES && (defined __SSE2__ || defined _M_X64 || defined _M_IX86)
#include <emmintrin.h>

typedef __m128 lanes;

#define lanes_of _mm_set1_ps
#define lanes_load _mm_loadu_ps
#define lanes_store _mm_storeu_ps
#define lanes_add _mm_add_ps
#define lanes_subtract _mm_sub_ps
#define lanes_multiply _mm_mul_ps
#define lanes_transpose _MM_TRANSPOSE4_PS
#define lanes_spread(values, lane)                                                                 \
    _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(values), 0x55 * (lane)))

static inline lanes lanes_negate_by_sign(lanes values, lanes signs)
{
    return _mm_xor_ps(values, _mm_and_ps(signs, _mm_set1_ps(-0.0f)));
}

static inline bool lanes_any_below(lanes values, float limit)
{
    return _mm_movemask_ps(_mm_cmplt_ps(values, _mm_set1_ps(limit))) != 0;
}

/* The first or the second of each pair. */
static inline lanes lanes_load_from_pairs(const int16_t pairs[4][2], bool second)
{
    __m128i words = _mm_loadu_si128((const __m128i *)(const void *)pairs);
    return _mm_cvtepi32_ps(_mm_srai_epi32(second ? words : _mm_slli_epi32(words, 16), 16));
}

#else
#include <math.h>
#include <string.h>

/* Four floats, in place of an SSE2 register. */
typedef struct lanes {
    float at[4];
} lanes;

#define RETURN_EACH_LANE(expression)                                                               \
    lanes result;                                                                                  \
    for (int i = 0; i < 4; i++)                                                                    \
        result.at[i] = (expression);                                                               \
    return result

static inline lanes lanes_of(float value)
{
    RETURN_EACH_LANE(value);
}

static inline lanes lanes_load(const float values[4])
{
    RETURN_EACH_LANE(values[i]);
}

static inline void lanes_store(float values[4], lanes stored)
{
    memcpy(values, stored.at, sizeof stored.at);
}

static inline lanes lanes_add(lanes a, lanes b)
{
    RETURN_EACH_LANE(a.at[i] + b.at[i]);
}

static inline lanes lanes_subtract(lanes a, lanes b)
{
    RETURN_EACH_LANE(a.at[i] - b.at[i]);
}

static inline lanes lanes_multiply(lanes a, lanes b)
{
    RETURN_EACH_LANE(a.at[i] * b.at[i]);
}

static inline lanes lanes_column(const lanes rows[4], int column)
{
    RETURN_EACH_LANE(rows[i].at[column]);
}

#define lanes_spread(values, lane) lanes_of((values).at[lane])

#define lanes_transpose(a, b, c, d)                                                                \
    do {                                                                                           \
        const lanes rows[] = {a, b, c, d};                                                         \
        (a) = lanes_column(rows, 0), (b) = lanes_column(rows, 1);                                  \
        (c) = lanes_column(rows, 2), (d) = lanes_column(rows, 3);                                  \
    } while (0)

static inline lanes lanes_negate_by_sign(lanes values, lanes signs)
{
    RETURN_EACH_LANE(signbit(signs.at[i]) ? -values.at[i] : values.at[i]);
}

static inline bool lanes_any_below(lanes values, float limit)
{
    return values.at[0] < limit || values.at[1] < limit || values.at[2] < limit ||
           values.at[3] < limit;
}

static inline lanes lanes_load_from_pairs(const int16_t pairs[4][2], bool second)
{
    RETURN_EACH_LANE(pairs[i][second]);
}
#endif

static inline lanes lanes_multiply_add(lanes a, lanes b, lanes added)
{
    return lanes_add(lanes_multiply(a, b), added);
}

#endif
