# A project of someone else's that uses ingot: installed, or with REPOSITORY set, fetched.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(OWN_LIBRARY)
    # Stands for a copy of meshoptimizer that the project builds itself.
    add_library(meshoptimizer INTERFACE)
    target_include_directories(meshoptimizer INTERFACE $<BUILD_INTERFACE:${OWN_HEADERS}>)
    target_link_libraries(meshoptimizer INTERFACE ${OWN_LIBRARY})
endif()

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(ingot GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(ingot)
else()
    find_package(ingot 1.0 REQUIRED COMPONENTS shared cli)
    add_executable(with_shared draw_calls.c)
    target_link_libraries(with_shared PRIVATE ingot::shared)
endif()

add_executable(with_static draw_calls.c)
target_link_libraries(with_static PRIVATE ingot::ingot)

# ingot within a shared library, as in a plug-in. That holds main() too.
add_library(plugin SHARED draw_calls.c)
target_link_libraries(plugin PRIVATE ingot::ingot)
file(WRITE ${PROJECT_BINARY_DIR}/empty.c "")
add_executable(with_plugin ${PROJECT_BINARY_DIR}/empty.c)
target_link_libraries(with_plugin PRIVATE plugin)
