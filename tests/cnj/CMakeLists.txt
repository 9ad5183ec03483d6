if(NOT INGOT_WITH_XNA)
    ingot_add_test(without_xna/test_cnj_disabled.c)
    return()
endif()

add_library(cnj_testing STATIC cnj_testing.c)
ingot_set_flags(cnj_testing)
target_link_libraries(cnj_testing PUBLIC test_support)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source} cnj_testing)
endforeach()
