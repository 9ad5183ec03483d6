# ingot_gl, which needs only headers to build: OpenGL, EGL and GLFW are all loaded when they are first used.

if(INGOT_BUILD_GL AND UNIX AND NOT EMSCRIPTEN)
    find_path(INGOT_GL_INCLUDE_DIR GL/glcorearb.h)
    find_path(INGOT_EGL_INCLUDE_DIR EGL/egl.h)
    find_path(INGOT_GLFW_INCLUDE_DIR GLFW/glfw3.h)
endif()
if(NOT (INGOT_BUILD_GL AND INGOT_GL_INCLUDE_DIR AND INGOT_EGL_INCLUDE_DIR))
    if(INGOT_BUILD_GL)
        message(STATUS "ingot: no OpenGL and EGL headers (libgl-dev, libegl-dev), so no ingot_gl, render or view")
    endif()
    list(APPEND ingot_cli_exclude "/cli/gl/[^/]*$")
    return()
endif()

file(GLOB ingot_gl_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gl/*.c)
file(GLOB ingot_gl_shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gl/shaders/*)
set(ingot_gl_embedded ${PROJECT_BINARY_DIR}/gl_shaders.c)
add_custom_command(OUTPUT ${ingot_gl_embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/gl/shaders -DOUTPUT=${ingot_gl_embedded}
        -P ${CMAKE_CURRENT_LIST_DIR}/EmbedShaders.cmake
    DEPENDS ${ingot_gl_shaders} ${CMAKE_CURRENT_LIST_DIR}/EmbedShaders.cmake
    VERBATIM)

add_library(ingot_gl STATIC ${ingot_gl_sources} ${ingot_gl_embedded})
add_library(ingot::gl ALIAS ingot_gl)
ingot_set_flags(ingot_gl)
set_target_properties(ingot_gl PROPERTIES EXPORT_NAME gl POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(ingot_gl PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(ingot_gl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ingot_gl SYSTEM PRIVATE ${INGOT_GL_INCLUDE_DIR} ${INGOT_EGL_INCLUDE_DIR})
target_link_libraries(ingot_gl PUBLIC ingot PRIVATE ${CMAKE_DL_LIBS} m)

list(APPEND ingot_cli_libraries ingot_gl ${CMAKE_DL_LIBS})
list(APPEND ingot_cli_definitions INGOT_WITH_GL)
if(INGOT_GLFW_INCLUDE_DIR)
    list(APPEND ingot_cli_definitions INGOT_WITH_GLFW)
    set_property(TARGET ingot_gl APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES
        $<BUILD_INTERFACE:${INGOT_GLFW_INCLUDE_DIR}>)
else()
    message(STATUS "ingot: no GLFW headers (libglfw3-dev), so no view")
    list(APPEND ingot_cli_exclude "/cli/gl/(viewer|window|watch)\\.c$")
endif()
