// Shader programs, compiled from the files of shaders/ when they are first needed.
#ifndef INGOT_GL_PROGRAMS_H
#define INGOT_GL_PROGRAMS_H

#include "gl/context.h"

typedef struct shader_file {
    const char *name, *text;
} shader_file;

// Made by the build, and ended by a NULL name.
extern const shader_file ingot__gl_shader_files[];

typedef enum program_kind {
    PROGRAM_MESH,
    PROGRAM_SKELETON,
    PROGRAM_OCCLUDE,
    PROGRAM_SMOOTH,
    PROGRAM_UNWRAP,
    PROGRAM_PREFILTER,
    PROGRAM_ALBEDO,
    PROGRAM_LAUNCH,
    PROGRAM_INTERSECT,
    PROGRAM_SHADE,
    PROGRAM_SHADOW,
    PROGRAM_GATHER,
    PROGRAM_RESOLVE
} program_kind;

// Room for every definition at once.
enum {
    DEFINES_SIZE = 1536
};

// Makes a program current, in the variant that the #define lines choose. False after failing the call.
bool ingot__gl_use_program(ingot_gl *gl, program_kind kind, const char *defines);
void ingot__gl_delete_programs(ingot_gl *gl);

#endif
