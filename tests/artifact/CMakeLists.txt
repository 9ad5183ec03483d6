foreach(name artifact compressed growth invariants load_options model_walks old_artifacts)
    ingot_add_test(test_${name}.c)
endforeach()
if(NOT TARGET ingot_compiler OR NOT UNIX)
    return()
endif()

ingot_add_test(test_parity.c ingot_compiler)

# For tests/cli/test_compile_publishing.py.
if(TARGET ingot_cli AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    add_library(fault_injection MODULE fault_injection.c)
    ingot_set_flags(fault_injection)
    target_compile_options(fault_injection PRIVATE -fno-sanitize=all)
endif()
