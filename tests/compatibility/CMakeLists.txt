# The promises made to users of earlier releases. docs/architecture.md lists them.

ingot_add_test(test_pinned_hashes.c)

# One program for each header of release 1.
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
foreach(source IN LISTS programs)
    get_filename_component(header ${source} NAME_WE)
    set(libraries ingot)
    if(header STREQUAL "gl")
        set(libraries ingot_gl ${CMAKE_DL_LIBS})
    elseif(header STREQUAL "compile")
        set(libraries ingot_compiler)
    endif()
    list(GET libraries 0 library)
    if(NOT TARGET ${library} OR (header STREQUAL "cnj" AND NOT INGOT_WITH_XNA))
        continue()
    endif()
    add_executable(frozen_${header} ${source})
    ingot_set_flags(frozen_${header})
    target_link_libraries(frozen_${header} PRIVATE ${libraries} ${INGOT_MATH_LIBRARY})
    target_compile_definitions(frozen_${header} PRIVATE DATA="${CMAKE_CURRENT_SOURCE_DIR}/programs/data/"
        HAVE_JPEG=$<BOOL:${INGOT_HAVE_JPEG}> HAVE_WEBP=$<BOOL:${INGOT_HAVE_WEBP}>
        HAVE_MESHOPT=$<BOOL:${INGOT_HAVE_MESHOPT}>)
    add_test(NAME test_${header}_frozen COMMAND frozen_${header})
endforeach()
if(TEST test_gl_frozen)
    set_tests_properties(test_gl_frozen PROPERTIES SKIP_RETURN_CODE 77 LABELS gl
        ENVIRONMENT MESA_SHADER_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/gl)
endif()

if(CMAKE_CROSSCOMPILING)
    return()
endif()

# The examples of release 1, for test_examples.py.
file(GLOB examples CONFIGURE_DEPENDS ../install/frozen/*.c)
foreach(source IN LISTS examples)
    get_filename_component(name ${source} NAME_WE)
    set(library ingot)
    if(name MATCHES "^gl_")
        set(library ingot_gl)
    endif()
    if(TARGET ${library})
        add_executable(frozen_${name} ${source})
        target_link_libraries(frozen_${name} PRIVATE ${library} ${INGOT_MATH_LIBRARY})
        # They may not be edited, so they are kept from the linter.
        set_target_properties(frozen_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endforeach()
ingot_add_python_test(compatible_examples test_examples.py)

# The offsets in api.txt are those of 64-bit targets.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT MSVC)
    ingot_add_python_test(compatible_api test_api.py)
    set_property(TEST compatible_api APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER})
endif()

# These use every command.
if(TARGET ingot_cli AND TARGET ingot_compiler AND TARGET ingot_gl AND INGOT_WITH_XNA AND INGOT_HAVE_MESHOPT)
    ingot_add_python_test(compatible_commands test_commands.py)
    ingot_add_python_test(compatible_files test_files.py)
    set_property(TEST compatible_commands compatible_files
        APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
