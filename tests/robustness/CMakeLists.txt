# The fixtures are compressed with meshoptimizer's encoder, so they need its header.
add_library(robustness_support STATIC fixtures.c)
ingot_set_flags(robustness_support)
target_link_libraries(robustness_support PUBLIC test_support)
target_include_directories(robustness_support SYSTEM PRIVATE ${INGOT_CODEC_INCLUDE_DIRS})

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source} robustness_support)
endforeach()

# A locale with a decimal comma, generated here so that none need be installed. The test skips without it.
find_program(LOCALEDEF localedef)
if(TEST test_locale_posix AND LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME make_locale COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
    set_tests_properties(make_locale PROPERTIES FIXTURES_SETUP locale)
    set_tests_properties(test_locale_posix PROPERTIES FIXTURES_REQUIRED locale
        ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
