# ingot_add_models(<target> MODELS <file>... [BASE_DIRECTORY <dir>] [OUTPUT_DIRECTORY <dir>] [OPTIONS <option>...])
#
# Adds a target, part of the default build, that compiles each model to an artifact, and again whenever the model or a
# file that it depends on changes. An artifact has the place under OUTPUT_DIRECTORY (default: the current binary
# folder) that its model has under BASE_DIRECTORY (default: the current source folder). OPTIONS go to `ingot compile`,
# which runs in the current source folder. The target's INGOT_ARTIFACTS property lists the outputs.
#
# The program is INGOT_PROGRAM if that is set, as it must be when cross-compiling; else the target ingot::cli.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

function(ingot_add_models target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "BASE_DIRECTORY;OUTPUT_DIRECTORY" "MODELS;OPTIONS")
    if(ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ingot_add_models: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}. Models follow MODELS.")
    endif()
    if(INGOT_PROGRAM)
        set(program ${INGOT_PROGRAM})
    elseif(TARGET ingot::cli)
        set(program ingot::cli)
    else()
        message(FATAL_ERROR "ingot_add_models: there is no ingot program. Set INGOT_BUILD_CLI, or INGOT_PROGRAM.")
    endif()
    get_filename_component(base "${ARG_BASE_DIRECTORY}" ABSOLUTE)
    get_filename_component(folder "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

    set(artifacts "")
    foreach(model IN LISTS ARG_MODELS)
        get_filename_component(model "${model}" ABSOLUTE)
        file(RELATIVE_PATH name "${base}" "${model}")
        if(name MATCHES "^\\.\\./")
            message(FATAL_ERROR "ingot_add_models: ${model} is not under ${base}. Set BASE_DIRECTORY.")
        endif()
        cmake_path(REPLACE_EXTENSION name LAST_ONLY .ingot)
        set(artifact "${folder}/${name}")
        if(artifact IN_LIST artifacts)
            message(FATAL_ERROR "ingot_add_models: ${model} and another model would both become ${name}.")
        endif()
        list(APPEND artifacts "${artifact}")
        add_custom_command(OUTPUT "${artifact}"
            COMMAND "${program}" compile "${model}" -o "${artifact}" --force --depfile "${artifact}.d" ${ARG_OPTIONS}
            DEPENDS "${model}" "${program}"
            DEPFILE "${artifact}.d"
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            COMMENT "Compiling model ${name}"
            VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${artifacts})
    set_target_properties(${target} PROPERTIES INGOT_ARTIFACTS "${artifacts}")
endfunction()
