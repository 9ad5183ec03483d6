// The one thing that C cannot do for bad_alloc.h. It is built only together with meshoptimizer, which is C++ itself.
// That library's own hook, meshopt_setAllocator, is global, and belongs to the program that links it.
#include <new>

extern "C" bool ingot__try_call(void (*function)(void *argument), void *argument) {
    try {
        function(argument);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
