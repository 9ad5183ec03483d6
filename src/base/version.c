// The version of the library as it was built, which a program can compare with that of its headers.
#include "ingot/base.h"

const char *ingot_version(void) {
    return INGOT_VERSION;
}

uint32_t ingot_abi_version(void) {
    return INGOT_ABI_VERSION;
}
