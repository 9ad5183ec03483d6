# The optional libraries. Each is used if its option is on and it is found, and INGOT_HAVE_<NAME> is then 1, else 0,
# both as a variable and as a macro of the library. INGOT_REQUIRE_CODECS makes one that is not found an error.

option(INGOT_WITH_DRACO "Decode KHR_draco_mesh_compression, if libdraco is found" ON)
option(INGOT_WITH_MESHOPT "Decode meshopt compression and simplify meshes, if meshoptimizer is found" ON)
option(INGOT_WITH_PNG "Decode and encode PNG, if libspng and libdeflate are found" ON)
option(INGOT_WITH_JPEG "Decode JPEG, if libjpeg-turbo is found" ON)
option(INGOT_WITH_WEBP "Decode WebP, if libwebp is found" ON)
option(INGOT_REQUIRE_CODECS "Fail if a library that an INGOT_WITH_ option asks for is not found" OFF)

# Everything that ingot links for its codecs, and where their headers are.
set(INGOT_CODEC_LIBRARIES "")
set(INGOT_CODEC_INCLUDE_DIRS "")

# ingot_codec(NAME PACKAGES "text" HEADERS a.h... LIBRARIES a... [DECLARING name]): several of the libraries have no
# CMake package or no pkg-config file in some distribution, so all are found the same plain way. CMAKE_PREFIX_PATH
# chooses among copies. DECLARING tells a library from another with the same header.
function(ingot_codec name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PACKAGES;DECLARING" "HEADERS;LIBRARIES")
    set(INGOT_HAVE_${name} 0 PARENT_SCOPE)
    if(NOT INGOT_WITH_${name})
        return()
    endif()
    foreach(header library IN ZIP_LISTS ARG_HEADERS ARG_LIBRARIES)
        string(TOUPPER INGOT_${library} prefix)
        find_path(${prefix}_INCLUDE_DIR ${header})
        find_library(${prefix}_LIBRARY NAMES ${library} lib${library})
        mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
        set(suitable ${${prefix}_INCLUDE_DIR})
        if(suitable AND ARG_DECLARING)
            file(STRINGS ${${prefix}_INCLUDE_DIR}/${header} suitable REGEX ${ARG_DECLARING} LIMIT_COUNT 1)
        endif()
        if(NOT suitable OR NOT ${prefix}_LIBRARY)
            set(severity STATUS)
            if(INGOT_REQUIRE_CODECS)
                set(severity FATAL_ERROR)
            endif()
            message(${severity} "ingot: no ${name}, for want of a suitable lib${library} (Debian: ${ARG_PACKAGES})")
            return()
        endif()
        list(APPEND found_folders ${${prefix}_INCLUDE_DIR})
        list(APPEND found_libraries ${${prefix}_LIBRARY})
    endforeach()
    target_include_directories(ingot SYSTEM PRIVATE ${found_folders})
    target_link_libraries(ingot PRIVATE ${found_libraries})
    set(INGOT_CODEC_LIBRARIES ${INGOT_CODEC_LIBRARIES} ${found_libraries} PARENT_SCOPE)
    set(INGOT_CODEC_INCLUDE_DIRS ${INGOT_CODEC_INCLUDE_DIRS} ${found_folders} PARENT_SCOPE)
    set(INGOT_HAVE_${name} 1 PARENT_SCOPE)
endfunction()

ingot_codec(DRACO PACKAGES libdraco-dev HEADERS draco/compression/decode.h LIBRARIES draco)
ingot_codec(MESHOPT PACKAGES libmeshoptimizer-dev HEADERS meshoptimizer.h LIBRARIES meshoptimizer)
ingot_codec(PNG PACKAGES "libspng-dev libdeflate-dev" HEADERS spng.h libdeflate.h LIBRARIES spng deflate)
ingot_codec(JPEG PACKAGES libjpeg-dev HEADERS jpeglib.h LIBRARIES jpeg DECLARING JCS_EXT_RGBA)
ingot_codec(WEBP PACKAGES libwebp-dev HEADERS webp/decode.h LIBRARIES webp)

if(INGOT_HAVE_DRACO)
    enable_language(CXX)
    target_sources(ingot PRIVATE ${PROJECT_SOURCE_DIR}/src/codec/draco/draco_library.cpp)
    set_target_properties(ingot PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
    # Named, so that a project that has enabled only C can link.
    set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
    target_link_libraries(ingot PRIVATE ${cxx_runtime})
    list(APPEND INGOT_CODEC_LIBRARIES ${cxx_runtime})
endif()

# KHR_meshopt_compression needs vertex codec 1 and the colour filter, which came later.
set(INGOT_HAVE_MESHOPT_V1 0)
if(INGOT_HAVE_MESHOPT)
    file(STRINGS ${INGOT_MESHOPTIMIZER_INCLUDE_DIR}/meshoptimizer.h color_filter REGEX "void meshopt_decodeFilterColor")
    if(color_filter)
        set(INGOT_HAVE_MESHOPT_V1 1)
    endif()
endif()

foreach(name DRACO MESHOPT MESHOPT_V1 PNG JPEG WEBP)
    target_compile_definitions(ingot PRIVATE INGOT_HAVE_${name}=${INGOT_HAVE_${name}})
endforeach()
