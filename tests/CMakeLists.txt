# Each test_*.c is a cmocka program. A folder with a CMakeLists.txt of its own builds its tests itself.
# A test_*_posix.c is left out on Windows and the web.

if(CMAKE_CROSSCOMPILING)
    add_library(test_runner STATIC cross/runner.c)
    ingot_set_flags(test_runner)
    target_include_directories(test_runner SYSTEM INTERFACE cross)
    set(CMOCKA_LIBRARIES test_runner)
else()
    find_package(cmocka REQUIRED)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
ingot_set_flags(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC ingot ${CMOCKA_LIBRARIES} ${INGOT_MATH_LIBRARY})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
    $<TARGET_PROPERTY:ingot,COMPILE_DEFINITIONS>)

# The tests that start threads. ./dev test tsan builds and runs these alone.
set(threaded_test_names test_cook_textures test_same_model test_sweeps test_pixels test_png test_basis test_textures test_optimize test_cancel_threads
    test_buffers test_meshlets test_jpeg_webp test_compressed)
add_custom_target(threaded_tests)

function(ingot_add_test source)
    get_filename_component(name ${source} NAME_WE)
    if(name MATCHES "_posix$" AND (WIN32 OR EMSCRIPTEN))
        return()
    endif()
    add_executable(${name} ${source})
    ingot_set_flags(${name})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)  # EXIT_SKIPPED of support/testing.h
    if(name IN_LIST threaded_test_names)
        set_tests_properties(${name} PROPERTIES LABELS threads)
        add_dependencies(threaded_tests ${name})
    endif()
endfunction()

# A script that finds the build folder in INGOT_BUILD.
function(ingot_add_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT INGOT_BUILD=${PROJECT_BINARY_DIR})
endfunction()

file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
    if(EXISTS ${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    elseif(IS_DIRECTORY ${folder})
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
        foreach(source IN LISTS sources)
            ingot_add_test(${source})
        endforeach()
    endif()
endforeach()
