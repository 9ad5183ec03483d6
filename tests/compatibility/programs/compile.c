// compile.h: artifacts, their identity and state, material files and levels of detail.
#include <ingot/compile.h>

#include "check.h"

#define ARTIFACT "hill.ingot"

static buffer artifact;

static const ingot_model *compile_hill(const ingot_compile_options *options, ingot_identity *identity) {
    CHECK(ingot_compile_file(HILL, options, sink_into(&artifact), identity, NULL));
    write_file(ARTIFACT, artifact.data, artifact.size);
    return load(ARTIFACT, NULL);
}

static ingot_error_code failure_of(const char *path, const ingot_compile_options *options) {
    ingot_error error;
    CHECK(!ingot_compile_file(path, options, sink_into(&artifact), NULL, &error) && artifact.size == 0);
    return error.code;
}

static void note_normals(void *user, const ingot_report *report) {
    *(bool *)user = ingot_report_find(report, "normals-generated") != NULL;
}

static void check_identity(void) {
    bool saw_normals = false;
    ingot_identity plain, scaled;
    const ingot_model *model =
        compile_hill(&(ingot_compile_options){.report = {.seen = note_normals, .user = &saw_normals}}, &plain);
    const ingot_model *source = load(HILL, NULL);
    CHECK(saw_normals && ingot_model_hash(model) == ingot_model_hash(source));
    CHECK(model->identity->format_version >= 1 && memcmp(model->identity->digest, plain.digest, 32) == 0);
    ingot_free(source);
    ingot_free(model);
    ingot_free(compile_hill(&(ingot_compile_options){.load = &(ingot_load_options){.space.unit_scale = 2}}, &scaled));
    CHECK(memcmp(plain.sources, scaled.sources, 32) == 0);
    CHECK(memcmp(plain.settings, scaled.settings, 32) != 0 && memcmp(plain.output, scaled.output, 32) != 0);
}

static void check_states(void) {
    ingot_free(compile_hill(NULL, NULL));
    CHECK(ingot_check_artifact(ARTIFACT, HILL, NULL, NULL, NULL) == INGOT_ARTIFACT_CURRENT);
    CHECK(ingot_check_artifact(ARTIFACT, SCENE, NULL, NULL, NULL) == INGOT_ARTIFACT_STALE);
    CHECK(ingot_check_artifact(SCENE, HILL, NULL, NULL, NULL) == INGOT_ARTIFACT_FOREIGN);
    CHECK(ingot_check_artifact("absent.ingot", HILL, NULL, NULL, NULL) == INGOT_ARTIFACT_UNREADABLE);
    artifact.data[artifact.size / 2] ^= 1;
    write_file(ARTIFACT, artifact.data, artifact.size);
    CHECK(ingot_check_artifact(ARTIFACT, HILL, NULL, NULL, NULL) == INGOT_ARTIFACT_DAMAGED);
}

static void check_material_files(void) {
    static const char edited[] = "{\"roughness\": 0.25}";
    static buffer written;
    ingot_compile_options options = {.materials = "materials", .shared_materials = DATA};
    (void)remove("materials/Grass.json");
    ingot_free(compile_hill(&options, NULL));
    CHECK(read_file(&written, "materials/Grass.json") && ingot_extras_number(written.data, "/roughness", 0) == 1);
    write_file("materials/Grass.json", edited, strlen(edited));
    const ingot_model *model = compile_hill(&options, NULL);
    CHECK(model->materials[0].roughness == 0.25);
    ingot_free(model);
}

static void check_levels_of_detail(void) {
    ingot_load_options smooth = {.smooth_normals = true};
    const ingot_model *model =
        compile_hill(&(ingot_compile_options){.load = &smooth, .optimize = true, .lod_count = 2}, NULL);
    const ingot_primitive *hill = model->primitives;
    CHECK(hill->index_count == 384 && hill->lod_count == 2);
    const ingot_lod *coarse = &hill->lods[1];
    CHECK(coarse->index_count < hill->lods[0].index_count && coarse->indices[0] < hill->vertex_count);
    CHECK(coarse->error > 0 && coarse->error < 1);
    ingot_free(model);
}

int main(void) {
    check_identity();
    check_states();
    check_material_files();
    if (HAVE_MESHOPT) check_levels_of_detail();
    CHECK(failure_of(HILL, &(ingot_compile_options){.output_bytes = 100}) == INGOT_ERROR_LIMIT);
    CHECK(failure_of(HILL, &(ingot_compile_options){.lod_count = INGOT_MAX_LODS + 1}) != INGOT_OK);
    CHECK(failure_of(SCENE, &(ingot_compile_options){.deny_warnings = true}) == INGOT_ERROR_STRICT);
    return 0;
}
