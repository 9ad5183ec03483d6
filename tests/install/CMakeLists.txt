# frozen/ holds the examples as they were when the API was settled. They must work for good: never edit them.
# They are built here against the installed files, and run by ../compatibility.

if(INGOT_INSTALL AND INGOT_BUILD_SHARED AND TARGET ingot_cli AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
        AND NOT INGOT_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    ingot_add_python_test(installed test_install.py Installed)
    ingot_add_python_test(fetched test_install.py Fetched)
endif()
