# Each C file is a program, example_NAME. One whose name starts with gl_ needs ingot_gl. A line such as
#     // Try it: NAME sample.glb
# gives the arguments with which the tests run it, in the build folder.

configure_file(models/level.glb ${PROJECT_BINARY_DIR}/level.glb COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    set(library ingot::ingot)
    if(name MATCHES "^gl_")
        set(library ingot::gl)
    endif()
    if(NOT TARGET ${library})
        continue()
    endif()
    add_executable(example_${name} ${source})
    ingot_set_flags(example_${name})
    target_link_libraries(example_${name} PRIVATE ${library} ${INGOT_MATH_LIBRARY})

    file(STRINGS ${source} trial REGEX "^// Try it: ${name} " LIMIT_COUNT 1)
    if(INGOT_BUILD_TESTS AND trial)
        string(REPLACE "// Try it: ${name} " "" trial "${trial}")
        separate_arguments(trial UNIX_COMMAND "${trial}")
        add_test(NAME example_${name} COMMAND example_${name} ${trial} WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
    endif()
endforeach()
