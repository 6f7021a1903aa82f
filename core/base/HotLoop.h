#pragma once

/// Compiles a function, with all that it calls inlined, both for any x86-64 and for AVX2 with FMA. The loader picks the
/// one that the processor can run. The two may differ in the last bit of a result.
///
/// A debug build inlines nothing, and the two kinds of code pass vectors differently, so it gets only the plain one.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)                 \
    && !defined(__SANITIZE_THREAD__) && !defined(__NO_INLINE__)
#define KEYARC_HOT_LOOP [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define KEYARC_HOT_LOOP
#endif
