// Preloaded into the program, it makes every `new` of the shared C++ runtime fail, as when memory has run out.
#include <new>

__attribute__((visibility("default"))) void *operator new(std::size_t) {  // NOLINT(misc-new-delete-overloads)
    throw std::bad_alloc();
}
