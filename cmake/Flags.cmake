# The language level and warnings of every target in the project, in each compiler's spelling. No result depends on a
# flag here: src/base/compiler.h has the rules for floating point.

set(INGOT_MATH_LIBRARY m)
if(MSVC)
    set(INGOT_MATH_LIBRARY "")
endif()

if(INGOT_SANITIZE)
    add_compile_options(-fsanitize=${INGOT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${INGOT_SANITIZE})
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "TinyCC")
    message(FATAL_ERROR "tcc can miscompile a call that returns a struct. The two files of ./dev amalgamate guard "
        "against that, so use those.")
endif()

function(ingot_set_flags target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # So that a static library can go into a plug-in, or any other shared library.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY" AND NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT EMSCRIPTEN)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${INGOT_STRESS}>:INGOT_STRESS>)
    # The floating-point flags take back any that a parent project gives to all its code.
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise /utf-8 /W3 $<$<BOOL:${INGOT_WARNINGS_AS_ERRORS}>:/WX>)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -Wundef -Wvla -Wformat=2 -Wno-format-nonliteral
            "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wmissing-prototypes>"
            $<$<BOOL:${INGOT_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()
