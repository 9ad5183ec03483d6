# Where ingot is part of another project that already has a target for one of its libraries, it uses that target, so
# that the program gets one copy. An installed ingot could not refer to such a target, so INGOT_INSTALL turns this off.

# The names that each library has in its own build, in its CMake package, and in CMake's Find modules.
set(ingot_targets_avif avif)
set(ingot_targets_deflate libdeflate::libdeflate_static libdeflate::libdeflate_shared)
set(ingot_targets_jpeg libjpeg-turbo::jpeg-static libjpeg-turbo::jpeg JPEG::JPEG)
set(ingot_targets_meshoptimizer meshoptimizer::meshoptimizer meshoptimizer)
set(ingot_targets_spng spng::spng_static spng::spng spng_static spng)
set(ingot_targets_utf8proc utf8proc::utf8proc utf8proc)
set(ingot_targets_webp WebP::webp webp)
set(ingot_targets_xxhash xxHash::xxhash xxhash)
set(ingot_targets_zstd zstd::libzstd zstd::libzstd_static zstd::libzstd_shared libzstd_static libzstd_shared)

# Gives the first of a library's targets that exists and brings `header`, and the folder of that header. Both are empty
# if there is none.
function(ingot_parent_target target_result folder_result library header)
    set(${target_result} "" PARENT_SCOPE)
    set(${folder_result} "" PARENT_SCOPE)
    foreach(target IN LISTS ingot_targets_${library})
        if(INGOT_INSTALL OR NOT TARGET ${target})
            continue()
        endif()
        get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
        string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" folders "${folders}")
        foreach(folder IN LISTS folders)
            if(EXISTS ${folder}/${header})
                message(STATUS "ingot: using the target ${target}")
                set(${target_result} ${target} PARENT_SCOPE)
                set(${folder_result} ${folder} PARENT_SCOPE)
                return()
            endif()
        endforeach()
    endforeach()
endfunction()
