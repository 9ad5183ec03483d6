# A script: writes the files of FOLDER into the C file OUTPUT, as the table that src/gl/programs.h declares.

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(MAKE_C_IDENTIFIER ${name} identifier)
    string(APPEND arrays "static const char ${identifier}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", ${identifier}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gl/programs.h\"\n${arrays}"
    "const shader_file ingot__gl_shader_files[] = {\n${rows}    {NULL, NULL}};\n")
