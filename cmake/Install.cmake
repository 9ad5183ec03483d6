# What `cmake --install` and `cpack` deliver.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Builds all that is installed, and no test or example.
add_custom_target(ingot_installable)

# The linker flags for a static library's own dependencies.
function(ingot_link_flags result library)
    get_target_property(items ${library} LINK_LIBRARIES)
    list(REMOVE_ITEM items ingot)
    set(flags "")
    foreach(item IN LISTS items)
        if(item STREQUAL "Threads::Threads")
            list(APPEND flags -pthread)
        elseif(item MATCHES "^(.*)/lib([^/.]+)\\.[^/]+$")
            if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
                list(APPEND flags -L${CMAKE_MATCH_1})
            endif()
            list(APPEND flags -l${CMAKE_MATCH_2})
        else()
            list(APPEND flags -l${item})
        endif()
    endforeach()
    list(JOIN flags " " flags)
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(ingot_install_library library description requires)
    if(NOT TARGET ${library})
        return()
    endif()
    set(targets ${library})
    if(TARGET ${library}_shared)
        list(APPEND targets ${library}_shared)
        ingot_link_flags(private_flags ${library})
    else()
        ingot_link_flags(public_flags ${library})
    endif()
    add_dependencies(ingot_installable ${targets})
    install(TARGETS ${targets} EXPORT ingot INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

    # Relative, so that the installed tree can be moved.
    file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${PROJECT_SOURCE_DIR}/cmake/ingot.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(ingot_install_manual format file folder)
    add_custom_command(OUTPUT manuals/${file}
        COMMAND ${CMAKE_COMMAND} -E make_directory manuals
        COMMAND ingot_cli help --as ${format} > manuals/${file}
        DEPENDS ingot_cli)
    add_custom_target(ingot_manual_${format} ALL DEPENDS manuals/${file})
    add_dependencies(ingot_installable ingot_manual_${format})
    install(FILES ${PROJECT_BINARY_DIR}/manuals/${file} DESTINATION ${folder})
endfunction()

ingot_install_library(ingot "${PROJECT_DESCRIPTION}" "")
ingot_install_library(ingot_compiler "Compiles glTF models into ingot artifacts" ingot)
ingot_install_library(ingot_gl "Draws ingot models with OpenGL" ingot)
install(DIRECTORY include/ingot TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(TARGET ingot_cli)
    add_dependencies(ingot_installable ingot_cli)
    install(TARGETS ingot_cli EXPORT ingot)
    if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
        ingot_install_manual(man ingot.1 ${CMAKE_INSTALL_MANDIR}/man1)
        ingot_install_manual(bash ingot.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
        ingot_install_manual(fish ingot.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
    endif()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ingot)
install(EXPORT ingot NAMESPACE ingot:: FILE ingotTargets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/ingotConfig.cmake.in ingotConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(ingotConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ingotConfig.cmake ${PROJECT_BINARY_DIR}/ingotConfigVersion.cmake
    cmake/IngotModels.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The ingot project" CACHE STRING "The maintainer that packages name")
    set(CPACK_PACKAGE_DESCRIPTION "Turns glTF 2.0 files into validated, engine-ready models with a report of what
was repaired or lost. Holds the program, the libraries and their headers.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # What the static libraries link, and what render and view load when they run.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libmeshoptimizer-dev, libspng-dev, libdeflate-dev, libjpeg-dev, \
libwebp-dev, libavif-dev, libzstd-dev, libastcenc-dev, libutf8proc-dev, libssl-dev, libegl1, libgl1-mesa-dri, libglfw3")
    file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
    include(CPack)
endif()
