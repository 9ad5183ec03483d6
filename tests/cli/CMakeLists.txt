# Each test_*.py drives the ingot program.

if(TARGET ingot_cli)
    file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
    if(NOT INGOT_WITH_XNA)
        list(FILTER scripts EXCLUDE REGEX cnj)
    endif()
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "^test_(.*)\\.py$" "cli_\\1" name ${script})
        ingot_add_python_test(${name} ${script})
    endforeach()
    # For fault_testing.py.
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
        add_library(file_faults MODULE file_faults.c)
        ingot_set_flags(file_faults)
        target_compile_options(file_faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
    endif()
endif()
