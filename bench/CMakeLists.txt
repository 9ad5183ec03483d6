# The programs that run.py drives. docs/benchmarks.md has the method.

add_library(bench_support STATIC contender.c unpacked.c)
ingot_set_flags(bench_support)
target_compile_definitions(bench_support PUBLIC _DEFAULT_SOURCE)
target_link_libraries(bench_support PUBLIC ingot m)
add_custom_target(bench)

function(ingot_add_bench name source)
    add_executable(bench_${name} ${source})
    ingot_set_flags(bench_${name})
    target_link_libraries(bench_${name} PRIVATE bench_support ${ARGN})
    add_dependencies(bench bench_${name})
endfunction()

ingot_add_bench(ingot with_ingot.c)
ingot_add_bench(read with_read.c)
ingot_add_bench(pose pose.c)

find_library(INGOT_ASSIMP_LIBRARY assimp)
find_path(INGOT_ASSIMP_INCLUDE_DIR assimp/cimport.h)
if(INGOT_ASSIMP_LIBRARY AND INGOT_ASSIMP_INCLUDE_DIR)
    ingot_add_bench(assimp with_assimp.c ${INGOT_ASSIMP_LIBRARY})
    target_include_directories(bench_assimp SYSTEM PRIVATE ${INGOT_ASSIMP_INCLUDE_DIR})
endif()

find_library(INGOT_TINYGLTF_LIBRARY tinygltf)
find_path(INGOT_TINYGLTF_INCLUDE_DIR tiny_gltf.h)
if(INGOT_TINYGLTF_LIBRARY AND INGOT_TINYGLTF_INCLUDE_DIR)
    enable_language(CXX)
    ingot_add_bench(tinygltf with_tinygltf.cpp ${INGOT_TINYGLTF_LIBRARY})
    target_include_directories(bench_tinygltf SYSTEM PRIVATE ${INGOT_TINYGLTF_INCLUDE_DIR})
    set_target_properties(bench_tinygltf PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
endif()
