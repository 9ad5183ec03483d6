# Pixel tests, on whatever device EGL offers. They skip where there is no OpenGL 4.5, or no Xvfb for the window.

if(NOT TARGET ingot_gl OR CMAKE_CROSSCOMPILING)
    return()
endif()

add_library(test_gl_support STATIC canvas.c)
ingot_set_flags(test_gl_support)
target_link_libraries(test_gl_support PUBLIC test_support ingot_gl)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source} test_gl_support)
endforeach()

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET ingot_cli)
    foreach(name test_render_command test_view_command)
        add_test(NAME ${name}
            COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py $<TARGET_FILE:ingot_cli>)
    endforeach()
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set(environment MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 LABELS gl ENVIRONMENT "${environment}")
