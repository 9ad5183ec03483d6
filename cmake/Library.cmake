# The core library: every C file under src/ but those of ingot_gl and ingot_compiler.

option(INGOT_WITH_XNA "The content formats of the XNA family: CNJ, CNB and XNB" ON)

find_package(Threads REQUIRED)

file(GLOB_RECURSE ingot_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c)
list(FILTER ingot_sources EXCLUDE REGEX "/src/(gl|compiler)/[^/]*$")
if(NOT INGOT_WITH_XNA)
    list(FILTER ingot_sources EXCLUDE REGEX "/src/formats/xna/[^/]*/")
endif()
if(WIN32)
    list(FILTER ingot_sources EXCLUDE REGEX "_posix\\.c$")
else()
    list(FILTER ingot_sources EXCLUDE REGEX "_windows\\.c$")
endif()

add_library(ingot STATIC ${ingot_sources})
add_library(ingot::ingot ALIAS ingot)
ingot_set_flags(ingot)
target_include_directories(ingot
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
# xxHash is used through its header alone, so users have nothing to link.
target_include_directories(ingot SYSTEM PRIVATE ${ingot_xxhash_folder})
target_compile_definitions(ingot PRIVATE INGOT_HAVE_XNA=$<BOOL:${INGOT_WITH_XNA}>)
target_link_libraries(ingot PRIVATE Threads::Threads ${INGOT_MATH_LIBRARY})
