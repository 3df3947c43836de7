#pragma once

/// Compiles a function for each width of vector, to be chosen when the program loads.
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif
