/*
 * Scope markers for Solana programs in C. Copy this file into your program; it needs no other.
 *
 *     CU_SCOPE_BEGIN("validate");          {
 *     validate(accounts);                      CU_SCOPE("settle");  // to the end of the block
 *     CU_SCOPE_END("validate");                ...
 *     CU_POINT("validated");               }
 *
 * They compile to nothing unless CU_MARKERS is defined as 1. A name is a string literal without
 * white space. Each mark is one log line and one sol_log_compute_units, about 206 CU in all.
 *
 * Define CU_MARKERS_STATIC_SYSCALLS too if your toolchain calls syscalls by number (sBPF v3).
 */
#ifndef CU_MARKER_H
#define CU_MARKER_H

#if defined(CU_MARKERS) && CU_MARKERS

#ifdef CU_MARKERS_STATIC_SYSCALLS
/* The murmur3 hashes of the two names below. */
#define cu_marker_log ((void (*)(const char *, unsigned long long))0x207559bdUL)
#define cu_marker_read ((void (*)(void))0x52ba5096UL)
#else
/* Under names of our own, so that they cannot clash with an SDK's declarations. */
void cu_marker_log(const char *text, unsigned long long length) __asm__("sol_log_");
void cu_marker_read(void) __asm__("sol_log_compute_units_");
#endif

#define CU_MARKER_LINE(kind, name) "CU_PROFILER_" kind " name=" name
#define CU_MARKER_LOG(kind, name)                                                                  \
    cu_marker_log(CU_MARKER_LINE(kind, name), sizeof CU_MARKER_LINE(kind, name) - 1)

/* The readings are innermost, so that a scope's own lines are not part of what it measures. */
#define CU_SCOPE_BEGIN(name) (CU_MARKER_LOG("BEGIN", name), cu_marker_read())
#define CU_SCOPE_END(name) (cu_marker_read(), CU_MARKER_LOG("END", name))
#define CU_POINT(name) (CU_MARKER_LOG("POINT", name), cu_marker_read())

typedef struct CuMarkerGuard {
    const char *line;
    unsigned long long length;
} CuMarkerGuard;

__attribute__((always_inline, unused)) static inline void
cu_marker_leave(const CuMarkerGuard *guard) {
    CuMarkerGuard end = *guard;
    cu_marker_read();
    cu_marker_log(end.line, end.length);
}

#define CU_MARKER_PASTE(a, b) a##b
#define CU_MARKER_GUARD(number) CU_MARKER_PASTE(cu_marker_guard_, number)

/* Ends when its block is left, by `return` too. */
#define CU_SCOPE(name)                                                                             \
    CU_SCOPE_BEGIN(name);                                                                          \
    __attribute__((cleanup(cu_marker_leave), unused)) const CuMarkerGuard CU_MARKER_GUARD(         \
        __COUNTER__) = {CU_MARKER_LINE("END", name), sizeof CU_MARKER_LINE("END", name) - 1}

#else

#define CU_SCOPE_BEGIN(name) ((void)sizeof("" name))
#define CU_SCOPE_END(name) ((void)sizeof("" name))
#define CU_POINT(name) ((void)sizeof("" name))
#define CU_SCOPE(name) ((void)sizeof("" name))

#endif
#endif
