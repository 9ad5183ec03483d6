# The bindings' own tests need their toolchains, so ./dev runs those. The offsets in api.json are of 64-bit targets.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    ingot_add_python_test(bindings_current test_generated.py)
    set_property(TEST bindings_current APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER}
        PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings/generate)
endif()
