file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source})
endforeach()

# Few machines have a locale with a decimal comma installed, so build one where the C library's sources for it are.
find_program(INGOT_LOCALEDEF localedef)
if(INGOT_LOCALEDEF AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${INGOT_LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE
        OUTPUT_QUIET ERROR_QUIET)
    set_tests_properties(test_real_containers PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
