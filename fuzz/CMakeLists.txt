# Each fuzz_*.c is a libFuzzer target. In any other build it gets a main that replays files, so that it is always
# compiled and its finds are tests. scripts/fuzz builds and runs the real thing.

add_library(fuzz_support OBJECT fuzzing.c mutate_json.c shipping.c)
ingot_set_flags(fuzz_support)
target_link_libraries(fuzz_support PUBLIC test_support)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
if(NOT INGOT_WITH_XNA)
    list(FILTER sources EXCLUDE REGEX "/fuzz_cnj\\.c$")
endif()
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    ingot_set_flags(${name})
    target_link_libraries(${name} PRIVATE fuzz_support)
    if(INGOT_SANITIZE MATCHES "fuzzer-no-link")
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${name} PRIVATE replay.c)
        string(REPLACE fuzz_ "" folder ${name})
        add_test(NAME ${name} COMMAND ${name} ${CMAKE_CURRENT_SOURCE_DIR}/cases/${folder})
    endif()
endforeach()
