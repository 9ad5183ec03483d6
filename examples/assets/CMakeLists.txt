# Compiles every model in a folder as part of a build, and again whenever it or one of its textures changes.
#
#     cmake -S examples/assets -B build-assets -G Ninja -DART=path/to/art && ninja -C build-assets
cmake_minimum_required(VERSION 3.21)
project(assets LANGUAGES NONE)

# A project that has ingot as a subfolder has the function already.
if(NOT COMMAND ingot_add_models)
    enable_language(C)
    find_package(ingot REQUIRED)
endif()

set(ART ${PROJECT_SOURCE_DIR}/art CACHE PATH "The folder of models")
file(GLOB_RECURSE models CONFIGURE_DEPENDS ${ART}/*.gltf ${ART}/*.glb)
ingot_add_models(models MODELS ${models} BASE_DIRECTORY ${ART} OUTPUT_DIRECTORY models)
