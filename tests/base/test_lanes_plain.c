// The tests of the vector layer, on the body that WebAssembly and plain C11 compilers get.
#define INGOT_PLAIN_C
#include "test_lanes.c"  // NOLINT(bugprone-suspicious-include)
