if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_executable(print_table print_table.c)
ingot_set_flags(print_table)
target_link_libraries(print_table PRIVATE ingot)

ingot_add_python_test(docs_tables generated_docs.py ${PROJECT_BINARY_DIR} ../README report-codes limits extensions)
# The page lists every command, and a build without these libraries lacks some.
if(TARGET ingot_cli AND TARGET ingot_compiler AND TARGET ingot_gl)
    ingot_add_python_test(docs_command_line generated_docs.py ${PROJECT_BINARY_DIR} command-line)
endif()
