# A project of someone else's that uses ingot: installed, or with REPOSITORY set, fetched.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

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
