// Opens each optional library only when it is first called. Linking them all would make up most of the program's start,
// which a build pays for every model, and most commands use one or none. CMakeLists.txt names their files.
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "cli.h"

#ifdef HAS_LATE_LIBRARIES

typedef void (*late_function)(void);

// A missing library ends the program, as it would have at its start.
static late_function find_late_function(_Atomic late_function *known, const char *library, const char *name) {
    late_function function = atomic_load(known);
    if (function) return function;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL), *address = handle ? dlsym(handle, name) : NULL;
    if (!address) _Exit(cli_fail("%s", dlerror()));
    memcpy((void *)&function, (void *)&address, sizeof function);
    atomic_store(known, function);
    return function;
}

// Both define a function of the library's, which passes its arguments on to the real one.
#define LATE_FUNCTION(library, type, name, parameters, arguments)                                \
    type name parameters {                                                                       \
        static _Atomic late_function known;                                                      \
        return ((type(*) parameters)find_late_function(&known, LATE_##library, #name))arguments; \
    }
#define LATE_PROCEDURE(library, name, parameters, arguments)                               \
    void name parameters {                                                                 \
        static _Atomic late_function known;                                                \
        ((void(*) parameters)find_late_function(&known, LATE_##library, #name)) arguments; \
    }

#include "late_functions.def"

#endif
