file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source})
endforeach()

# To prove that a frame allocates nothing, even behind the back of the caller's allocator.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_compile_definitions(test_frame PRIVATE WRAPS_MALLOC)
    target_link_options(test_frame PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
endif()
