#include "robustness/fixtures.h"

#include <math.h>

#include "artifact/write.h"
#include "ingot/cnj.h"
#include "support/images.h"

#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

void add_file(fixture *made, const char *name, test_bytes bytes) {
    assert_true(made->file_count < COUNT_OF(made->files));
    fixture_file *file = &made->files[made->file_count++];
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    file->bytes = bytes;
}

static test_bytes copy_of(const void *data, size_t size) {
    test_bytes bytes = {0};
    append_bytes(&bytes, data, size);
    return bytes;
}

static void add_rich_data(test_document *doc) {
    ADD_FLOATS(doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1);
    ADD_FLOATS(doc, "VEC2", 0, 0, 1, 0, 0, 1, 1, 1);
    ADD_VALUES(doc, "VEC4", INGOT_UINT8, uint8_t, "", 0, 1, 0, 0, 1, 0, 0, 9, 0, 1, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(doc, "VEC4", 0.5F, 0.5F, 0, 0, 2, 0, 0, 0, 0.25F, 0.75F, 0, 0, 0, 0, 0, 0);
    ADD_SHORTS(doc, "SCALAR", 0, 1, 2, 3);
    ADD_FLOATS(doc, "SCALAR", 0, 1, NAN);
    ADD_FLOATS(doc, "VEC4", 0, 0, 0, 2, 0, 1, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(doc, "VEC3", 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 1, 0);
    add_accessor_json(doc, "'type':'VEC3','componentType':5126,'count':4,'sparse':{'count':2,"
                           "'indices':{'bufferView':4,'componentType':5123},'values':{'bufferView':7}},'extras':[1]");
    test_bytes png = make_test_png(&(test_png){.width = 2, .height = 2, .color_type = 2});
    add_view(doc, png.data, png.size, "");
    free(png.data);
}

test_bytes make_rich_glb(void) {
    test_document doc = {0};
    add_rich_data(&doc);
    return finish_document(
        &doc,
        "'extensionsUsed':['KHR_lights_punctual','KHR_materials_variants','EXT_mesh_gpu_instancing','X_other'],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{}}]},"
        "'KHR_materials_variants':{'variants':[{'name':'r\\u00e9d'}]},'X_other':{'a':NaN}},"
        "'scenes':[{'nodes':[0,3,4]}],"
        "'nodes':[{'children':[1,2],'translation':[0.5,1.25,-3e-1]},{'rotation':[0,0,0,2],'name':'arm'},"
        "{'mesh':0,'skin':0,'weights':[0.5]},"
        "{'mesh':1,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'_ID':1}}}},"
        "{'mesh':1,'camera':0,'extras':{'collider':'box'},'extensions':{'KHR_lights_punctual':{'light':0}},"
        "'matrix':[-1,0,0,0,0.5,1,0,0,0,0,1,0,0,0,0,1]}],"
        "'meshes':[{'extras':{'targetNames':['smile']},'primitives':[{'mode':5,'indices':4,'material':0,"
        "'attributes':{'POSITION':0,'TEXCOORD_0':1,'JOINTS_0':2,'WEIGHTS_0':3},'targets':[{'POSITION':8}]}]},"
        "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':7,'COLOR_0':7,'_HEAT':1},'mode':6,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':0,'variants':[0]}]}}}]}],"
        "'materials':[{'normalTexture':{'index':0},'emissiveFactor':[2,0,0]}],"
        "'textures':[{'source':0}],'images':[{'bufferView':8,'mimeType':'image/png'}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}],'skins':[{'joints':[0,1]}],"
        "'animations':[{'name':'wave','samplers':[{'input':5,'output':6}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},{'sampler':0,'target':{'path':'scale'}}]}]");
}

static void make_glb(fixture *made) {
    add_file(made, "rich.glb", make_rich_glb());
}

static void make_converted(fixture *made) {
    make_glb(made);
    made->options = (ingot_load_options){
        .space = {INGOT_AXIS_NEGATIVE_X, .unit_scale = 2, .origin = {1, 2, 3}, .uv_origin_bottom_left = true},
        .smooth_normals = true,
        .tangents = INGOT_TANGENTS_ALWAYS,
        .max_influences = 1,
        .max_joints_per_draw = 3,
        .keep_accessors = true};
}

static void make_external(fixture *made) {
    test_bytes json = {0};
    append_json(&json, "%s",
                "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0}]}],"
                "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],"
                "'images':[{'uri':'a%20b.png'},{'uri':'./a b.png'},{'uri':'absent.png'},{'uri':'data:,%41'}],"
                "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
                "{'bufferView':1,'componentType':5121,'type':'SCALAR','count':3}],"
                "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':1,'byteLength':3}],"
                "'buffers':[{'uri':'points.bin','byteLength':36},"
                "{'uri':'data:application\\/gltf-buffer;base64,AAEC','byteLength':3}]}");
    add_file(made, "external.gltf", json);
    add_file(made, "points.bin", copy_of((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36));
    add_file(made, "a b.png", make_test_png(&(test_png){.width = 1, .height = 1}));
}

static const ingot_model *load_rich(void) {
    test_bytes file = make_rich_glb();
    const ingot_model *model = load_memory(file.data, file.size, NULL);
    free(file.data);
    return model;
}

static void make_artifact(fixture *made) {
    const ingot_model *model = load_rich();
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    size_t size = 0;
    uint8_t *bytes = ingot__write_artifact(work, &(artifact_request){.model = model, .dependencies = ""}, &size);
    assert_true(bytes && ingot__seal_artifact(work, bytes));
    add_file(made, "rich.ingot", copy_of(bytes, size));
    ingot__job_finish(work);
    ingot_free(model);
}

static void make_compressed_artifact(fixture *made) {
    add_file(made, "terrain.ingot", read_whole_file(SOURCE_DIR "/tests/artifact/fixtures/terrain-flat.ingot"));
}

#if INGOT_HAVE_XNA
// The skinned group's descriptor, and all that it may refer to.
static void make_cnj(fixture *made) {
    const ingot_model *model = load_rich();
    const ingot_cnj *cnj = ingot_cnj_convert(model, "rich", NULL, NULL);
    assert_non_null(cnj);
    for (uint32_t i = cnj->file_count; i-- > 0;) {
        const ingot_cnj_file *file = &cnj->files[i];
        if (made->file_count == 0 || file->kind != INGOT_CNJ_MODEL)
            add_file(made, file->name, copy_of(file->data, file->size));
    }
    ingot_cnj_free(cnj);
    ingot_free(model);
}
#endif

#if INGOT_HAVE_DRACO
#define DRACO_PRIMITIVE(view, accessors, more)                                          \
    "{'attributes':{" accessors "}," more "'extensions':{'KHR_draco_mesh_compression':" \
    "{'bufferView':" #view ",'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2,'TEXCOORD_0':4}}}}"
#define WHOLE_GRID "'POSITION':0,'NORMAL':1,'COLOR_0':2,'TEXCOORD_0':3"

// A stream of each method. That of the valence coding outweighs the others, so its stages are shared among threads.
static void make_draco(fixture *made) {
    static const char *const names[] = {"edgebreaker", "valence", "sequential", "points_tree"};
    test_document doc = {0};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[512];
        (void)snprintf(path, sizeof path, SOURCE_DIR "/tests/codec/fixtures/%s.drc", names[i]);
        test_bytes stream = read_whole_file(path);
        add_view(&doc, stream.data, stream.size, "");
        free(stream.data);
    }
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':25,'min':[0,0,0],'max':[4,4,0]");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':25");
    add_accessor_json(&doc, "'type':'VEC4','componentType':5121,'normalized':true,'count':25");
    add_accessor_json(&doc, "'type':'VEC2','componentType':5126,'count':25");
    add_accessor_json(&doc, "'type':'SCALAR','componentType':5123,'count':96");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':625,'min':[0,0,0],'max':[24,24,0]");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':625");
    add_accessor_json(&doc, "'type':'SCALAR','componentType':5123,'count':3456");
    // clang-format off
    add_file(made, "draco.glb", finish_document(&doc,
        "'extensionsUsed':['KHR_draco_mesh_compression'],'extensionsRequired':['KHR_draco_mesh_compression'],"
        "'meshes':[{'primitives':["
        DRACO_PRIMITIVE(0, WHOLE_GRID, "'indices':4,") ","
        DRACO_PRIMITIVE(1, "'POSITION':5,'NORMAL':6", "'indices':7,") ","
        DRACO_PRIMITIVE(2, WHOLE_GRID, "'indices':4,") ","
        DRACO_PRIMITIVE(3, WHOLE_GRID, "'mode':0,") "]}]"));
    // clang-format on
}
#endif

#if INGOT_HAVE_MESHOPT
static void make_meshopt(fixture *made) {
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    const unsigned indices[] = {0, 1, 2, 2, 1, 3};
    unsigned char streams[1024];
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    size_t first = meshopt_encodeVertexBuffer(streams, 512, positions, 4, 12);
    size_t second = meshopt_encodeIndexBuffer(streams + first, 512, indices, 6);
    test_bytes json = {0};
    append_json(&json,
                "{'asset':{'version':'2.0'},'extensionsUsed':['EXT_meshopt_compression'],"
                "'extensionsRequired':['EXT_meshopt_compression'],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
                "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':6}],"
                "'bufferViews':[{'buffer':1,'byteLength':48,'extensions':{'EXT_meshopt_compression':"
                "{'buffer':0,'byteLength':%zu,'byteStride':12,'count':4,'mode':'ATTRIBUTES'}}},"
                "{'buffer':1,'byteOffset':48,'byteLength':12,'extensions':{'EXT_meshopt_compression':"
                "{'buffer':0,'byteOffset':%zu,'byteLength':%zu,'byteStride':2,'count':6,'mode':'TRIANGLES'}}}],"
                "'buffers':[{'uri':'streams.bin','byteLength':%zu},"
                "{'byteLength':60,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}]}",
                first, first, second, first + second);
    add_file(made, "meshopt.gltf", json);
    add_file(made, "streams.bin", copy_of(streams, first + second));
}
#endif

bool make_fixture(fixture *made, size_t index) {
    static const struct {
        const char *name;
        void (*make)(fixture *made);
    } kinds[] = {
        {"GLB", make_glb},
        {"GLB with options", make_converted},
        {"glTF with files", make_external},
        {"artifact", make_artifact},
        {"compressed artifact", make_compressed_artifact},
#if INGOT_HAVE_XNA
        {"CNJ", make_cnj},
#endif
#if INGOT_HAVE_DRACO
        {"Draco", make_draco},
#endif
#if INGOT_HAVE_MESHOPT
        {"meshopt", make_meshopt},
#endif
    };
    if (index >= COUNT_OF(kinds)) return false;
    *made = (fixture){.name = kinds[index].name};
    kinds[index].make(made);
    return true;
}

void free_fixture(fixture *made) {
    for (size_t i = 0; i < made->file_count; i++) free(made->files[i].bytes.data);
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    fixture *made = user;
    for (fixture_file *file = made->files; file < made->files + made->file_count; file++) {
        if (strcmp(file->name, path) != 0) continue;
        made->open_count++;
        *size = file->bytes.size;
        return &file->bytes;
    }
    return NULL;
}

static bool read_file(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    fixture *made = user;
    const test_bytes *bytes = file;
    assert_true(offset <= bytes->size && size <= bytes->size - offset);
    if (++made->read_count == made->failing_read) return false;
    memcpy(destination, bytes->data + offset, size);
    return true;
}

static void close_file(void *user, void *file) {
    (void)file;
    ((fixture *)user)->open_count--;
}

ingot_file_access access_to(fixture *made) {
    return (ingot_file_access){open_file, read_file, close_file, made};
}

const ingot_model *try_fixture(fixture *made, ingot_host host, ingot_error *error) {
    ingot_load_options options = made->options;
    options.host = host;
    options.files = access_to(made);
    made->read_count = 0;
    const ingot_model *model = try_load_file(made->files[0].name, &options, error);
    assert_int_equal(made->open_count, 0);
    return model;
}

uint64_t take_hash(const ingot_model *model) {
    assert_non_null(model);
    uint64_t hash = ingot_model_hash(model);
    ingot_free(model);
    return hash;
}

uint64_t fixture_hash(fixture *made) {
    ingot_error error;
    const ingot_model *model = try_fixture(made, (ingot_host){.thread_count = 1}, &error);
    if (!model) fail_msg("%s: %s: %s", made->name, error.location, error.message);
    return take_hash(model);
}
