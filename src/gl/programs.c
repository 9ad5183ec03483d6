// Compiles each variant of a program once, from the files that its row of the table names, and keeps it for the life of
// the context.
#include "gl/programs.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_STAGES = 2,
    MAX_FILES = 12
};

typedef struct stage {
    GLenum type;
    const char *files[MAX_FILES];  // Joined in this order, after the definitions.
} stage;

#define TRACER_FILES "frame.glsl", "microfacet.glsl", "lighting.glsl", "path.glsl", "traverse.glsl"

static const stage recipes[][MAX_STAGES] = {
    [PROGRAM_MESH] = {{GL_VERTEX_SHADER, {"frame.glsl", "mesh.vert"}},
                      {GL_FRAGMENT_SHADER,
                       {"frame.glsl", "display.glsl", "microfacet.glsl", "lighting.glsl", "surface.glsl",
                        "occlusion.glsl", "backdrop.glsl", "mesh.frag"}}},
    [PROGRAM_SKELETON] = {{GL_VERTEX_SHADER, {"frame.glsl", "skeleton.vert"}}, {GL_FRAGMENT_SHADER, {"skeleton.frag"}}},
    [PROGRAM_OCCLUDE] = {{GL_COMPUTE_SHADER, {"frame.glsl", "microfacet.glsl", "occlusion.glsl", "occlude.comp"}}},
    [PROGRAM_SMOOTH] = {{GL_COMPUTE_SHADER, {"occlusion.glsl", "smooth.comp"}}},
    [PROGRAM_PREFILTER] = {{GL_COMPUTE_SHADER, {"frame.glsl", "microfacet.glsl", "cube.glsl", "prefilter.comp"}}},
    [PROGRAM_UNWRAP] = {{GL_COMPUTE_SHADER, {"frame.glsl", "cube.glsl", "unwrap.comp"}}},
    [PROGRAM_ALBEDO] = {{GL_COMPUTE_SHADER, {"frame.glsl", "microfacet.glsl", "albedo.comp"}}},
    [PROGRAM_LAUNCH] = {{GL_COMPUTE_SHADER, {"frame.glsl", "path.glsl", "launch.comp"}}},
    [PROGRAM_INTERSECT] = {{GL_COMPUTE_SHADER, {TRACER_FILES, "cube.glsl", "light_choice.glsl", "intersect.comp"}}},
    [PROGRAM_SHADE] = {{GL_COMPUTE_SHADER,
                        {"atlas.glsl", TRACER_FILES, "cube.glsl", "light_choice.glsl", "surface.glsl", "hit.glsl",
                         "bsdf.glsl", "shade.comp"}}},
    [PROGRAM_SHADOW] = {{GL_COMPUTE_SHADER, {TRACER_FILES, "shadow.comp"}}},
    [PROGRAM_GATHER] = {{GL_COMPUTE_SHADER, {"atlas.glsl", TRACER_FILES, "surface.glsl", "hit.glsl", "gather.comp"}}},
    [PROGRAM_RESOLVE] = {{GL_VERTEX_SHADER, {"resolve.vert"}},
                         {GL_FRAGMENT_SHADER, {"frame.glsl", "display.glsl", "resolve.frag"}}},
};

static const char *shader_text(const char *name) {
    const shader_file *file = ingot__gl_shader_files;
    for (; strcmp(file->name, name) != 0; file++) assert(file[1].name);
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

// 0 after failing the call.
static GLuint build_program(ingot_gl *gl, program_kind kind, const char *defines) {
    GLuint name = gl->CreateProgram();
    for (size_t i = 0; i < MAX_STAGES && recipes[kind][i].type; i++) attach_stage(gl, name, &recipes[kind][i], defines);
    gl->LinkProgram(name);
    GLint linked = 0;
    gl->GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked) return name;
    char log[512] = "";
    gl->GetProgramInfoLog(name, sizeof log, NULL, log);
    ingot__gl_fail(&gl->error, INGOT_ERROR_UNSUPPORTED, "%s could not link a shader: %s", ingot_gl_renderer(gl), log);
    gl->DeleteProgram(name);
    return 0;
}

bool ingot__gl_use_program(ingot_gl *gl, program_kind kind, const char *defines) {
    assert(strlen(defines) < DEFINES_SIZE);
    char key[DEFINES_SIZE + sizeof "99"];
    int key_size = snprintf(key, sizeof key, "%d%s", (int)kind, defines);
    GLuint *name = KEYED_ITEM(gl->memory, &gl->programs, GLuint, key, (size_t)key_size, NULL);
    if (name && !*name) *name = build_program(gl, kind, defines);
    if (!name || !*name) return false;
    gl->UseProgram(*name);
    return true;
}

void ingot__gl_delete_programs(ingot_gl *gl) {
    gl->UseProgram(0);
    for (size_t i = 0; i < gl->programs.list.count; i++)
        gl->DeleteProgram(((const GLuint *)gl->programs.list.items)[i]);
}
