# For ./dev cross, which puts models.txt beside the build folders.

add_executable(print_hashes print_hashes.c)
ingot_set_flags(print_hashes)
target_link_libraries(print_hashes PRIVATE ingot)
add_custom_target(hashes COMMAND print_hashes ../models.txt hashes.txt --pixels WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
