// Lets a vector kernel stand beside its scalar twin and be chosen at run time.
#pragma once

#include <stdbool.h>

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define HAVE_AVX2_KERNELS 1
/// Marks a function that may only be called if `cpu_has_avx2()`.
#define AVX2_KERNEL __attribute__((target("avx2")))
#else
#define HAVE_AVX2_KERNELS 0
#endif

#ifdef __aarch64__ // Every such CPU has NEON.
#include <arm_neon.h>
#define HAVE_NEON_KERNELS 1
#define VECTOR_KERNELS_NAME "NEON"
#else
#define HAVE_NEON_KERNELS 0
#define VECTOR_KERNELS_NAME "AVX2"
#endif

/// Marks a function whose `omp simd` loops are also compiled for AVX2, where the loader can choose.
#if HAVE_AVX2_KERNELS && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

static inline bool cpu_has_avx2(void) {
#if HAVE_AVX2_KERNELS
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}
