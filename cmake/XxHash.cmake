# Sets ingot_xxhash_folder to where xxhash.h is: in the parent project, on the system, or else in a pinned copy that is
# fetched. Without a network, FETCHCONTENT_SOURCE_DIR_XXHASH names a folder that stands for that copy.

ingot_parent_target(xxhash_target ingot_xxhash_folder xxhash xxhash.h)
if(NOT ingot_xxhash_folder)
    find_path(INGOT_XXHASH_INCLUDE_DIR xxhash.h)
    set(ingot_xxhash_folder ${INGOT_XXHASH_INCLUDE_DIR})
endif()
if(NOT ingot_xxhash_folder)
    message(STATUS "ingot: xxhash.h was not found (Debian: libxxhash-dev), so it is fetched")
    include(FetchContent)
    # The commit is that of version 0.8.2. SOURCE_SUBDIR names no folder, since nothing is to be built.
    FetchContent_Declare(xxhash GIT_REPOSITORY https://github.com/Cyan4973/xxHash.git
        GIT_TAG bbb27a5efb85b92a0486cf361a8635715a53f6ba SOURCE_SUBDIR header-only)
    FetchContent_MakeAvailable(xxhash)
    FetchContent_GetProperties(xxhash SOURCE_DIR ingot_xxhash_folder)
endif()
