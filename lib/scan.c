#include "scan.h"

#include "text.h"

/* Each search runs on whole vectors, then leaves the rest to the plain loop that defines it. */

#if defined(__SSE2__) && !defined(CU_PORTABLE)
#define VECTORS
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__AARCH64EL__) && !defined(CU_PORTABLE)
#define VECTORS
#include <arm_neon.h>
#endif

#ifdef VECTORS
typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int8_t Lanes __attribute__((vector_size(16)));

static inline Bytes load(const void *at) {
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Moves `at` to the first lane that is set, if one is. */
static inline bool stop_at(const char **at, Lanes lanes) {
#ifdef __SSE2__
    uint64_t bits = (unsigned)_mm_movemask_epi8((__m128i)lanes);
    const int bits_per_lane = 1;
#else
    uint64_t bits = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)lanes, 4)), 0);
    const int bits_per_lane = 4;
#endif
    if (bits)
        *at += __builtin_ctzll(bits) / bits_per_lane;
    return bits != 0;
}

#define SCAN_VECTORS(at, end, bytes, matches)                                                      \
    for (; (end) - (at) >= 16; (at) += 16) {                                                       \
        Bytes bytes = load(at);                                                                    \
        if (stop_at(&(at), (Lanes)(matches)))                                                      \
            return at;                                                                             \
    }
#else
#define SCAN_VECTORS(at, end, bytes, matches)
#endif

const char *cu_scan_string(const char *at, const char *end, char quote) {
    SCAN_VECTORS(at, end, bytes, (bytes == (uint8_t)quote) | (bytes == '\\') | (bytes < ' '))
    while (at < end && *at != quote && *at != '\\' && (uint8_t)*at >= ' ')
        at++;
    return at;
}

const char *cu_scan_unprintable(const char *at, const char *end) {
    SCAN_VECTORS(at, end, bytes, bytes - ' ' > '~' - ' ')
    while (at < end && *at >= ' ' && *at <= '~')
        at++;
    return at;
}

const char *cu_scan_word(const char *at, const char *end) {
    SCAN_VECTORS(at, end, bytes, ((bytes | 0x20) - 'a' > 25) & (bytes - '0' > 9))
    while (at < end && cu_is_alnum(*at))
        at++;
    return at;
}

static void allow(CuPairFilter *filter, int position, const char *bytes, uint8_t group_bit) {
    for (int value = 0; value < 256; value++)
        if (!bytes || (value && strchr(bytes, value))) {
            filter->low[position][value & 15] |= group_bit;
            filter->high[position][value >> 4] |= group_bit;
        }
}

static inline unsigned groups_of(const CuPairFilter *filter, int position, char byte) {
    return filter->low[position][byte & 15] & filter->high[position][(uint8_t)byte >> 4];
}

#if defined(VECTORS) && defined(__SSE2__)
static bool has_wide_pairs(void) {
    return __builtin_cpu_supports("avx2");
}

__attribute__((target("avx2"))) static inline __m256i wide_groups(const CuPairFilter *filter,
                                                                  int position, const char *at) {
    __m256i bytes = _mm256_loadu_si256((const void *)at);
    __m256i half = _mm256_set1_epi8(15);
    __m256i low = _mm256_broadcastsi128_si256((__m128i)load(filter->low[position]));
    __m256i high = _mm256_broadcastsi128_si256((__m128i)load(filter->high[position]));
    return _mm256_shuffle_epi8(low, bytes & half) &
           _mm256_shuffle_epi8(high, _mm256_srli_epi16(bytes, 4) & half);
}

__attribute__((target("avx2"))) static const char *skip_wide(const CuPairFilter *filter,
                                                             const char *at, const char *end) {
    for (; end - at > 32; at += 32) {
        __m256i groups = wide_groups(filter, 0, at) & wide_groups(filter, 1, at + 1);
        unsigned found =
            ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
        if (found)
            return at + __builtin_ctz(found);
    }
    return at;
}
#elif defined(VECTORS)
static bool has_wide_pairs(void) {
    return true;
}

static inline Bytes wide_groups(const CuPairFilter *filter, int position, const char *at) {
    Bytes bytes = load(at);
    return (Bytes)vqtbl1q_u8((uint8x16_t)load(filter->low[position]), (uint8x16_t)(bytes & 15)) &
           (Bytes)vqtbl1q_u8((uint8x16_t)load(filter->high[position]), (uint8x16_t)(bytes >> 4));
}

static const char *skip_wide(const CuPairFilter *filter, const char *at, const char *end) {
    for (; end - at > 16; at += 16)
        if (stop_at(&at,
                    (Lanes)((wide_groups(filter, 0, at) & wide_groups(filter, 1, at + 1)) != 0)))
            break;
    return at;
}
#else
static bool has_wide_pairs(void) {
    return false;
}

#define skip_wide(filter, at, end) (at)
#endif

CuPairFilter cu_pair_filter(const CuPairGroup groups[CU_PAIR_GROUPS]) {
    CuPairFilter filter = {.wide = has_wide_pairs()};
    for (int i = 0; i < CU_PAIR_GROUPS && groups[i].first; i++) {
        allow(&filter, 0, groups[i].first, (uint8_t)(1 << i));
        allow(&filter, 1, groups[i].second, (uint8_t)(1 << i));
    }
    return filter;
}

const char *cu_scan_pairs(const CuPairFilter *filter, const char *at, const char *end) {
    if (filter->wide)
        at = skip_wide(filter, at, end);
    for (; at < end; at++)
        if (groups_of(filter, 0, at[0]) & groups_of(filter, 1, (char)(at + 1 < end ? at[1] : 0)))
            break;
    return at;
}
