#include "gl/programs.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_STAGES = 2,
    MAX_FILES = 7
};

typedef struct stage {
    GLenum type;
    const char *files[MAX_FILES];  // Joined in this order, after the definitions.
} stage;

static const stage recipes[][MAX_STAGES] = {
    [PROGRAM_MESH] = {{GL_VERTEX_SHADER, {"frame.glsl", "mesh.vert"}},
                      {GL_FRAGMENT_SHADER,
                       {"frame.glsl", "display.glsl", "microfacet.glsl", "lighting.glsl", "mesh.frag"}}},
    [PROGRAM_SKELETON] = {{GL_VERTEX_SHADER, {"frame.glsl", "skeleton.vert"}}, {GL_FRAGMENT_SHADER, {"skeleton.frag"}}},
    [PROGRAM_STUDIO] = {{GL_COMPUTE_SHADER, {"frame.glsl", "microfacet.glsl", "studio.comp"}}},
    [PROGRAM_ALBEDO] = {{GL_COMPUTE_SHADER, {"frame.glsl", "microfacet.glsl", "albedo.comp"}}},
    [PROGRAM_LAUNCH] = {{GL_COMPUTE_SHADER, {"frame.glsl", "path.glsl", "launch.comp"}}},
    [PROGRAM_BOUNCE] = {{GL_COMPUTE_SHADER,
                         {"frame.glsl", "microfacet.glsl", "lighting.glsl", "path.glsl", "traverse.glsl", "hit.glsl",
                          "bounce.comp"}}},
    [PROGRAM_RESOLVE] = {{GL_VERTEX_SHADER, {"resolve.vert"}},
                         {GL_FRAGMENT_SHADER, {"frame.glsl", "display.glsl", "resolve.frag"}}},
};

typedef struct program {
    GLuint name;
    program_kind kind;
    char defines[DEFINES_SIZE];
} program;

static const char *shader_text(const char *name) {
    const shader_file *file = ingot__gl_shader_files;
    while (strcmp(file->name, name) != 0) file++;
    return file->text;
}

static void attach_stage(ingot_gl *gl, GLuint name, const stage *recipe, const char *defines) {
    const char *texts[2 + MAX_FILES] = {"#version 450 core\n", defines};
    GLsizei count = 0;
    for (; count < MAX_FILES && recipe->files[count]; count++) texts[2 + count] = shader_text(recipe->files[count]);
    GLuint shader = gl->CreateShader(recipe->type);
    gl->ShaderSource(shader, 2 + count, texts, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[512] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        ingot__gl_fail(&gl->error, INGOT_ERROR_UNSUPPORTED, "%s could not compile %s: %s", ingot_gl_renderer(gl),
                       recipe->files[count - 1], log);
    }
    gl->AttachShader(name, shader);
    gl->DeleteShader(shader);
}

static const program *build_program(ingot_gl *gl, program_kind kind, const char *defines) {
    GLuint name = gl->CreateProgram();
    for (size_t i = 0; i < MAX_STAGES && recipes[kind][i].type; i++) attach_stage(gl, name, &recipes[kind][i], defines);
    gl->LinkProgram(name);
    GLint linked = 0;
    gl->GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512] = "";
        gl->GetProgramInfoLog(name, sizeof log, NULL, log);
        ingot__gl_fail(&gl->error, INGOT_ERROR_UNSUPPORTED, "%s could not link a shader: %s", ingot_gl_renderer(gl),
                       log);
    }
    program *built = linked ? ingot__gl_append(gl, &gl->programs, 1, sizeof *built) : NULL;
    if (!built) {
        gl->DeleteProgram(name);
        return NULL;
    }
    built->name = name;
    built->kind = kind;
    snprintf(built->defines, sizeof built->defines, "%s", defines);
    return built;
}

bool ingot__gl_use_program(ingot_gl *gl, program_kind kind, const char *defines) {
    const program *programs = gl->programs.items, *found = NULL;
    for (size_t i = 0; i < gl->programs.count && !found; i++) {
        if (programs[i].kind == kind && strcmp(programs[i].defines, defines) == 0) found = &programs[i];
    }
    if (!found && !(found = build_program(gl, kind, defines))) return false;
    gl->UseProgram(found->name);
    return true;
}

void ingot__gl_delete_programs(ingot_gl *gl) {
    const program *programs = gl->programs.items;
    gl->UseProgram(0);
    for (size_t i = 0; i < gl->programs.count; i++) gl->DeleteProgram(programs[i].name);
}
