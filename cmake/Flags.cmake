# The language level, warnings and floating-point rules of every target in the project.

if(INGOT_SANITIZE)
    add_compile_options(-fsanitize=${INGOT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${INGOT_SANITIZE})
endif()

function(ingot_set_flags target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # A fused multiply-add would make results depend on the processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -Wundef -Wvla -Wformat=2 -Wno-format-nonliteral
        "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wmissing-prototypes>"
        $<$<BOOL:${INGOT_WARNINGS_AS_ERRORS}>:-Werror>)
    # gcc 12 can reorder the stores of a loop that assigns compound literals, so that zeros overwrite the values.
    target_compile_options(${target} PRIVATE
        $<$<AND:$<C_COMPILER_ID:GNU>,$<NOT:$<CONFIG:Debug>>>:-fno-tree-loop-distribution>)
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${INGOT_STRESS}>:INGOT_STRESS>)
endfunction()
