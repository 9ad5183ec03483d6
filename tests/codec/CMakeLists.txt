# These tests make their inputs with the libraries' encoders, so they need the libraries' headers.

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    ingot_add_test(${source})
    get_filename_component(name ${source} NAME_WE)
    target_include_directories(${name} SYSTEM PRIVATE ${INGOT_CODEC_INCLUDE_DIRS})
endforeach()

if(INGOT_HAVE_DRACO AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(draco)
endif()
