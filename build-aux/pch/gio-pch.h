#include <gio/gio.h>
#ifdef PS_KERNELS_AVX2
#include <immintrin.h>
#endif
