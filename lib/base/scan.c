#include "scan.h"

#include "text.h"

/* A plain loop defines each search, and serves ranges too short for a vector. */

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

#ifdef __SSE2__
enum { BITS_PER_LANE = 1 };

static inline uint64_t bits_of(Lanes lanes) {
    return (unsigned)_mm_movemask_epi8((__m128i)lanes);
}
#else
enum { BITS_PER_LANE = 4 };

static inline uint64_t bits_of(Lanes lanes) {
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)lanes, 4)), 0);
}
#endif

/* Moves `at` to the first lane that is set, if one is. */
static inline bool stop_at(const char **at, uint64_t bits) {
    if (bits)
        *at += __builtin_ctzll(bits) / BITS_PER_LANE;
    return bits != 0;
}

/*
 * Takes `count` vectors in a step, so that a usual length costs one branch, and that predictable.
 * The last vector overlaps the one before, which is known to hold no match.
 */
__attribute__((always_inline)) static inline const char *scan_vectors(const char *at,
                                                                      const char *end, long count,
                                                                      Lanes (*matches)(Bytes, char),
                                                                      char argument) {
    for (count = BITS_PER_LANE == 1 ? count : 1; count > 1 && end - at > 16 * count;
         at += 16 * count) {
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (long i = 0; i < count; i++)
            bits |= bits_of(matches(load(at + 16 * i), argument)) << (16 * i);
        if (stop_at(&at, bits))
            return at;
    }
    for (; end - at > 16; at += 16)
        if (stop_at(&at, bits_of(matches(load(at), argument))))
            return at;
    at = end - 16;
    return stop_at(&at, bits_of(matches(load(at), argument))) ? at : end;
}

static inline Lanes ends_string(Bytes bytes, char quote) {
    return (bytes == (uint8_t)quote) | (bytes == '\\') | (bytes < ' ');
}

/* Adding 1 takes DEL and all above it to zero or below. */
static inline Lanes is_unprintable(Bytes bytes, char unused) {
    (void)unused;
    return (Lanes)(bytes + 1) <= ' ';
}

/* Moves the range to the bottom of the signed bytes, since SSE2 compares no others. */
static inline Lanes is_outside(Bytes bytes, uint8_t first, uint8_t last) {
    return (Lanes)(bytes + (uint8_t)(0x80 - first)) > (int8_t)(INT8_MIN + last - first);
}

static inline Lanes ends_word(Bytes bytes, char unused) {
    (void)unused;
    return is_outside(bytes | 0x20, 'a', 'z') & is_outside(bytes, '0', '9');
}
#endif

const char *cu_scan_string(const char *at, const char *end, char quote) {
#ifdef VECTORS
    if (end - at >= 16)
        return scan_vectors(at, end, 1, ends_string, quote);
#endif
    while (at < end && *at != quote && *at != '\\' && (uint8_t)*at >= ' ')
        at++;
    return at;
}

const char *cu_scan_unprintable(const char *at, const char *end) {
#ifdef VECTORS
    if (end - at >= 16)
        return scan_vectors(at, end, 4, is_unprintable, 0);
#endif
    while (at < end && *at >= ' ' && *at <= '~')
        at++;
    return at;
}

static const char *scan_word_narrowly(const char *at, const char *end) {
#ifdef VECTORS
    if (end - at >= 16)
        return scan_vectors(at, end, 1, ends_word, 0);
#endif
    while (at < end && cu_is_alnum(*at))
        at++;
    return at;
}

static void allow(CuPairFilter *filter, int position, const char *bytes, uint8_t group_bit) {
    for (size_t i = 0; bytes ? bytes[i] != '\0' : i < 16; i++) {
        filter->low[position][bytes ? (uint8_t)bytes[i] & 15U : i] |= group_bit;
        filter->high[position][bytes ? (uint8_t)bytes[i] / 16U : i] |= group_bit;
    }
}

static inline unsigned groups_of(const CuPairFilter *filter, int position, char byte) {
    return filter->low[position][byte & 15] & filter->high[position][(uint8_t)byte >> 4];
}

#if defined(VECTORS) && defined(__SSE2__)
static bool has_wide_vectors(void) {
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

__attribute__((target("avx2"))) static inline bool stop_at_pair(const CuPairFilter *filter,
                                                                const char **at) {
    __m256i groups = wide_groups(filter, 0, *at) & wide_groups(filter, 1, *at + 1);
    unsigned found =
        ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
    if (found)
        *at += __builtin_ctz(found);
    return found != 0;
}

#define WIDE __attribute__((target("avx2")))
enum { WIDE_BYTES = 32 };
typedef uint8_t WideBytes __attribute__((vector_size(WIDE_BYTES), aligned(1), may_alias));

WIDE static inline uint64_t word_ends_in(const char *at) {
    WideBytes bytes = *(const WideBytes *)at;
    return (uint32_t)_mm256_movemask_epi8(
        (__m256i)(((bytes | 0x20) - 'a' > 'z' - 'a') & (bytes - '0' > 9)));
}

/* Two vectors, so that an address of any length costs one branch. */
WIDE static const char *scan_word_widely(const char *at, const char *end) {
    uint64_t ends = word_ends_in(at) | word_ends_in(at + WIDE_BYTES) << WIDE_BYTES;
    return stop_at(&at, ends) ? at : scan_word_narrowly(at, end);
}

WIDE static inline WideBytes subtract_to_zero(WideBytes a, WideBytes b) {
    return (WideBytes)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

WIDE static inline bool has_bits(WideBytes bytes) {
    return !_mm256_testz_si256((__m256i)bytes, (__m256i)bytes);
}
#elif defined(VECTORS)
static bool has_wide_vectors(void) {
    return true;
}

static inline Bytes wide_groups(const CuPairFilter *filter, int position, const char *at) {
    Bytes bytes = load(at);
    return (Bytes)vqtbl1q_u8((uint8x16_t)load(filter->low[position]), (uint8x16_t)(bytes & 15)) &
           (Bytes)vqtbl1q_u8((uint8x16_t)load(filter->high[position]), (uint8x16_t)(bytes >> 4));
}

static inline bool stop_at_pair(const CuPairFilter *filter, const char **at) {
    return stop_at(
        at, bits_of((Lanes)((wide_groups(filter, 0, *at) & wide_groups(filter, 1, *at + 1)) != 0)));
}

#define WIDE
enum { WIDE_BYTES = 16 };
typedef uint8_t WideBytes __attribute__((vector_size(WIDE_BYTES), aligned(1), may_alias));

static inline WideBytes subtract_to_zero(WideBytes a, WideBytes b) {
    return (WideBytes)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

static inline bool has_bits(WideBytes bytes) {
    return vmaxvq_u8((uint8x16_t)bytes) != 0;
}
#else
static bool has_wide_vectors(void) {
    return false;
}
#endif

const char *cu_scan_word(const char *at, const char *end) {
#if defined(VECTORS) && defined(__SSE2__)
    if (end - at >= 2L * WIDE_BYTES && has_wide_vectors())
        return scan_word_widely(at, end);
#endif
    return scan_word_narrowly(at, end);
}

CuPairFilter cu_pair_filter(const CuPairGroup groups[CU_PAIR_GROUPS]) {
    CuPairFilter filter = {.wide = has_wide_vectors()};
    for (int i = 0; i < CU_PAIR_GROUPS && groups[i].first; i++) {
        allow(&filter, 0, groups[i].first, (uint8_t)(1 << i));
        allow(&filter, 1, groups[i].second, (uint8_t)(1 << i));
    }
    return filter;
}

static const char *scan_pairs_plainly(const CuPairFilter *filter, const char *at, const char *end) {
    for (; at < end; at++)
        if (groups_of(filter, 0, at[0]) & groups_of(filter, 1, (char)(at + 1 < end ? at[1] : 0)))
            break;
    return at;
}

#ifdef VECTORS
WIDE static const char *scan_pairs_widely(const CuPairFilter *filter, const char *at,
                                          const char *end) {
    for (; end - at > WIDE_BYTES; at += WIDE_BYTES)
        if (stop_at_pair(filter, &at))
            return at;
    return scan_pairs_plainly(filter, at, end);
}
#else
#define scan_pairs_widely scan_pairs_plainly
#endif

const char *cu_scan_pairs(const CuPairFilter *filter, const char *at, const char *end) {
    if (filter->wide)
        return scan_pairs_widely(filter, at, end);
    return scan_pairs_plainly(filter, at, end);
}

void cu_cut_stencil(CuStencil *stencil, CuText text) {
    stencil->length = text.length;
    stencil->wide = has_wide_vectors();
    memset(stencil->lowest, 0, sizeof stencil->lowest);
    memset(stencil->range, UINT8_MAX, sizeof stencil->range);
    for (size_t i = 0; i < text.length; i++) {
        bool is_digit = cu_is_digit(text.data[i]);
        stencil->lowest[i] = is_digit ? '0' : (uint8_t)text.data[i];
        stencil->range[i] = is_digit ? 9 : 0;
    }
}

static bool fits_plainly(const CuStencil *stencil, const char *at) {
    uint8_t differs = 0;
    for (size_t i = 0; i < stencil->length; i++)
        differs |= (uint8_t)((uint8_t)at[i] - stencil->lowest[i]) > stencil->range[i];
    return !differs;
}

#ifdef VECTORS
WIDE static inline bool fits_half(const CuStencil *stencil, const char *at, size_t start) {
    WideBytes excess = {0};
    for (size_t i = start; i < start + CU_STENCIL_BYTES / 2; i += WIDE_BYTES) {
        WideBytes above = *(const WideBytes *)(at + i) - *(const WideBytes *)(stencil->lowest + i);
        excess |= subtract_to_zero(above, *(const WideBytes *)(stencil->range + i));
    }
    return !has_bits(excess);
}

WIDE static bool fits_widely(const CuStencil *stencil, const char *at) {
    enum { HALF = CU_STENCIL_BYTES / 2 };
    return fits_half(stencil, at, 0) && (stencil->length <= HALF || fits_half(stencil, at, HALF));
}
#else
#define fits_widely fits_plainly
#endif

bool cu_fits_stencil(const CuStencil *stencil, const char *at) {
    if (stencil->wide)
        return fits_widely(stencil, at);
    return fits_plainly(stencil, at);
}