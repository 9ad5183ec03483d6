// Writes a posed model as Wavefront OBJ. Each primitive of each visible instance is morphed and skinned into world
// space, and the vertices that it uses are written before its faces, lines or points.
#include "ingot/obj.h"

#include "base/limits.h"
#include "base/vector.h"
#include "formats/obj_names.h"
#include "model/derive.h"
#include "pose/morph.h"
#include "json/writer.h"

enum {
    DIGITS = 9,  // Enough to tell any two floats apart.
    COLOR_DIGITS = 4,
    MILLION = 1000000,
    // Beyond this many vertices, their numbers would be most of the file.
    MOST_NUMBERED_VERTICES = 2 * MILLION
};

typedef struct obj_writer {
    job *work;
    const ingot_pose *pose;
    const ingot_primitive **compacted;  // For each of the model's primitives; NULL until it is needed.
    uint64_t position_count, normal_count, uv_count;
    bool is_relative;  // Vertices are written just before they are needed, and elements count back to them.
    bool has_colors;   // Some readers need a colour on every vertex if there is one on any.
    mtl_names mtl;     // All NULL without an MTL file.
    ingot_writer text;
    ingot_sink sink;  // The caller's.
    uint64_t size, size_limit;
    bool is_stopped;  // By the limit or the progress callback. The job has the error.
} obj_writer;

// One primitive of one instance, in world space.
typedef struct posed_primitive {
    const ingot_primitive *source;
    ingot_vertices vertices;
    const ingot_vec4 *colors;  // NULL for white.
    uint32_t *numbers;         // Each vertex's number among those in use, from 1; 0 for the others.
    uint32_t used_count;
    uint32_t next_vertex, written_count;
    bool is_clockwise;
} posed_primitive;

// Formatting takes most of the time, so the bytes that pass here pace the job.
static bool forward_text(void *user, const void *data, size_t size) {
    obj_writer *obj = user;
    obj->size += size;
    obj->is_stopped =
        !ingot__check_output_size(obj->work, obj->size, obj->size_limit) || !job_pace(obj->work, 5 * (uint64_t)size);
    return !obj->is_stopped && obj->sink.write(obj->sink.user, data, size);
}

static void write_statement(ingot_writer *text, const char *keyword, const char *word) {
    put_text(text, keyword);
    put_text(text, word);
    put_text(text, "\n");
}

static void write_numbers(ingot_writer *text, const char *keyword, const double *numbers, size_t count) {
    put_text(text, keyword);
    for (size_t i = 0; i < count; i++) {
        put_text(text, " ");
        put_rounded(text, numbers[i], DIGITS);
    }
}

// In sRGB, as Blender and three.js read it. OBJ has no alpha.
static void write_vertex_color(ingot_writer *text, const ingot_vec4 *color) {
    for (size_t i = 0; i < 3; i++) {
        double linear = color ? fmin(fmax(((const float *)color)[i], 0), 1) : 1;
        put_text(text, " ");
        put_rounded(text, linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055, COLOR_DIGITS);
    }
}

// OBJ allows normals on faces only, and UVs on faces and lines.
static bool has_normals(const ingot_primitive *primitive) {
    return primitive->normals && primitive->topology == INGOT_TOPOLOGY_TRIANGLES;
}

static bool has_uvs(const ingot_primitive *primitive) {
    return primitive->uvs && primitive->topology != INGOT_TOPOLOGY_POINTS;
}

// A unit vector needs no more than six decimals, which are far quicker to format than significant digits.
static void write_normal(ingot_writer *text, ingot_vec3 normal) {
    const float components[3] = {normal.x, normal.y, normal.z};
    char line[3 * DECIMAL_CAPACITY] = "vn";
    size_t length = 2;
    for (size_t i = 0; i < 3; i++) {
        uint32_t millionths = (uint32_t)lround(fabs((double)components[i]) * 1e6), rest = millionths % MILLION;
        line[length++] = ' ';
        if (components[i] < 0 && millionths > 0) line[length++] = '-';
        line[length++] = millionths < MILLION ? '0' : '1';
        if (rest > 0) line[length++] = '.';
        for (; rest > 0; rest = rest * 10 % MILLION) line[length++] = (char)('0' + rest * 10 / MILLION);
    }
    line[length++] = '\n';
    ingot_write_bytes(text, line, length);
}

// Writes the vertices in use that are below `end` and not yet written.
static void write_vertices(obj_writer *obj, posed_primitive *posed, uint32_t end) {
    const ingot_primitive *primitive = posed->source;
    uint32_t first = posed->next_vertex;
    for (uint32_t i = first; i < end && !obj->text.failed; i++) {
        if (!posed->numbers[i]) continue;
        ingot_vec3 p = posed->vertices.positions[i];
        write_numbers(&obj->text, "v", (double[]){p.x, p.y, p.z}, 3);
        if (obj->has_colors) write_vertex_color(&obj->text, posed->colors ? &posed->colors[i] : NULL);
        put_text(&obj->text, "\n");
        posed->written_count++;
    }
    bool is_flipped = obj->pose->model->space.uv_origin_bottom_left;
    for (uint32_t i = first; has_uvs(primitive) && i < end && !obj->text.failed; i++) {
        if (!posed->numbers[i]) continue;
        double u = primitive->uvs[i].x, v = primitive->uvs[i].y;
        write_numbers(&obj->text, "vt", (double[]){u, is_flipped ? v : 1 - v}, 2);
        put_text(&obj->text, "\n");
    }
    for (uint32_t i = first; has_normals(primitive) && i < end && !obj->text.failed; i++) {
        if (posed->numbers[i]) write_normal(&obj->text, posed->vertices.normals[i]);
    }
    posed->next_vertex = end;
}

// Writes a vertex's number and returns the end. `earlier` is how many of this kind the primitives before have written.
static char *format_reference(char *text, const obj_writer *obj, const posed_primitive *posed, uint64_t earlier,
                              uint32_t vertex) {
    uint32_t number = posed->numbers[vertex];
    if (obj->is_relative) *text++ = '-';
    return text + ingot__format_unsigned(text, obj->is_relative ? posed->written_count - number + 1 : earlier + number);
}

static void write_corner(obj_writer *obj, const posed_primitive *posed, uint32_t vertex) {
    char text[3 * (DECIMAL_CAPACITY + 2)];
    text[0] = ' ';
    char *end = format_reference(text + 1, obj, posed, obj->position_count, vertex);
    if (has_uvs(posed->source) || has_normals(posed->source)) *end++ = '/';
    if (has_uvs(posed->source)) end = format_reference(end, obj, posed, obj->uv_count, vertex);
    if (has_normals(posed->source)) {
        *end++ = '/';
        end = format_reference(end, obj, posed, obj->normal_count, vertex);
    }
    ingot_write_bytes(&obj->text, text, (size_t)(end - text));
}

static void write_elements(obj_writer *obj, posed_primitive *posed) {
    static const char *const keywords[] = {
        [INGOT_TOPOLOGY_POINTS] = "p", [INGOT_TOPOLOGY_LINES] = "l", [INGOT_TOPOLOGY_TRIANGLES] = "f"};
    const ingot_primitive *primitive = posed->source;
    size_t corners = primitive->topology;
    bool reverses = posed->is_clockwise && primitive->topology == INGOT_TOPOLOGY_TRIANGLES;
    for (size_t first = 0; first < primitive->index_count && !obj->text.failed; first += corners) {
        const uint32_t *element = primitive->indices + first;
        for (size_t i = 0; i < corners; i++) {
            if (element[i] >= posed->next_vertex) write_vertices(obj, posed, element[i] + 1);
        }
        put_text(&obj->text, keywords[primitive->topology]);
        for (size_t i = 0; i < corners; i++) write_corner(obj, posed, element[reverses ? (corners - i) % corners : i]);
        put_text(&obj->text, "\n");
    }
}

// Primitives may share far more vertices than each uses, and the work must not grow with those.
static const ingot_primitive *without_unused_vertices(obj_writer *obj, const ingot_primitive *primitive) {
    if (primitive->vertex_count <= primitive->index_count) return primitive;
    const ingot_primitive **known = &obj->compacted[primitive - obj->pose->model->primitives];
    if (*known) return *known;
    ingot_primitive *copy = NEW_COPY(&obj->work->scratch, ingot_primitive, primitive, 1);
    if (copy && ingot__primitive_compact(obj->work, copy)) *known = copy;
    return *known;
}

static bool pose_primitive(obj_writer *obj, posed_primitive *posed, uint32_t instance,
                           const ingot_primitive *primitive) {
    primitive = without_unused_vertices(obj, primitive);
    if (!primitive) return false;
    size_t count = primitive->vertex_count;
    ingot_vec3 *room =
        ingot__job_workspace(obj->work, (uint64_t)count * (2 * sizeof *room + sizeof(uint32_t) + sizeof(ingot_vec4)));
    if (!room) return false;
    ingot_placement placement = ingot_pose_placement(obj->pose, instance, primitive);
    uint64_t morph_work = ingot__morphing_work(primitive, placement.weights);
    if (!ingot__spend_morph_work(obj->work, morph_work) ||
        !job_pace(obj->work, 20 * morph_work + primitive->target_count))
        return false;
    *posed = (posed_primitive){.source = primitive,
                               .vertices = {.positions = room, .normals = has_normals(primitive) ? room + count : NULL},
                               .numbers = (uint32_t *)(room + 2 * count),
                               .is_clockwise = placement.mirrored != placement.reverse_winding};
    ingot_deform(&posed->vertices, primitive, &placement);
    if (obj->has_colors && primitive->colors) {
        float *colors = (float *)(void *)(posed->numbers + count);
        ingot_morph_attribute(colors, primitive, ingot_primitive_attribute(primitive, INGOT_SEMANTIC_COLOR, 0),
                              placement.weights);
        posed->colors = (const ingot_vec4 *)colors;
    }
    memset(posed->numbers, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->index_count; i++) posed->numbers[primitive->indices[i]] = 1;
    for (size_t i = 0; i < count; i++) {
        if (!posed->numbers[i]) continue;
        posed->numbers[i] = ++posed->used_count;
        if (vec3_is_finite(room[i])) continue;
        return FAIL(obj->work, INGOT_ERROR_INVALID, AT("/meshes/#", obj->pose->model->instances[instance].mesh),
                    "in this pose a vertex leaves the range of a float; check the keys of the clip");
    }
    return true;
}

static bool write_primitive(obj_writer *obj, uint32_t instance, const ingot_primitive *primitive) {
    posed_primitive posed;
    if (!pose_primitive(obj, &posed, instance, primitive)) return false;
    if (!obj->is_relative) write_vertices(obj, &posed, posed.source->vertex_count);
    obj_name room;
    uint32_t material = primitive->material;
    write_statement(&obj->text, "usemtl ",
                    obj->mtl.file ? obj->mtl.materials[material]
                                  : ingot__obj_name(&room, obj->pose->materials[material].name, "material", material));
    write_elements(obj, &posed);
    obj->position_count += posed.used_count;
    obj->uv_count += has_uvs(primitive) ? posed.used_count : 0;
    obj->normal_count += has_normals(primitive) ? posed.used_count : 0;
    return true;
}

static bool write_instance(obj_writer *obj, uint32_t index) {
    const ingot_model *model = obj->pose->model;
    const ingot_instance *instance = &model->instances[index];
    const ingot_mesh *mesh = &model->meshes[instance->mesh];
    if (mesh->primitive_count == 0 || (instance->node != INGOT_NONE && !obj->pose->shown[instance->node])) return true;
    bool has_named_node = instance->node != INGOT_NONE && *model->nodes[instance->node].name;
    const char *name = has_named_node ? model->nodes[instance->node].name : mesh->name;
    obj_name room;
    write_statement(&obj->text, "o ", ingot__obj_name(&room, name, "instance", index));
    for (uint32_t i = 0; i < mesh->primitive_count && !obj->text.failed; i++) {
        if (!write_primitive(obj, index, &mesh->primitives[i])) return false;
    }
    return true;
}

static bool has_many_vertices(const ingot_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            count += MIN(mesh->primitives[p].vertex_count, mesh->primitives[p].index_count);
        }
    }
    return count > MOST_NUMBERED_VERTICES;
}

static bool write_pose(job *work, ingot_sink sink, const ingot_pose *pose, const ingot_obj_options *options) {
    ingot_obj_indices indices = options->indices;
    const ingot_model *model = pose->model;
    obj_writer *obj = NEW_ZEROED(&work->scratch, obj_writer, 1);
    if (!obj || !ingot__job_stage(work, "export")) return false;
    obj->work = work;
    obj->pose = pose;
    obj->sink = sink;
    obj->size_limit = options->output_bytes;
    obj->is_relative =
        indices == INGOT_OBJ_INDICES_BY_SIZE ? has_many_vertices(model) : indices == INGOT_OBJ_INDICES_RELATIVE;
    obj->compacted = NEW_ZEROED(&work->scratch, const ingot_primitive *, model->primitive_count);
    if (!obj->compacted) return false;
    if (options->mtl_name && !ingot__name_for_mtl(work, &obj->mtl, model, options->mtl_name)) return false;
    for (uint32_t i = 0; options->vertex_colors && i < model->primitive_count; i++)
        obj->has_colors |= model->primitives[i].colors != NULL;
    ingot_writer_start(&obj->text, (ingot_sink){forward_text, obj}, 0);
    if (obj->mtl.file) write_statement(&obj->text, "mtllib ", obj->mtl.file);
    for (uint32_t i = 0; i < model->instance_count && !obj->text.failed; i++) {
        if (!write_instance(obj, i)) return false;
        if (!ingot__job_progress(work, (float)(i + 1) / (float)model->instance_count)) return false;
    }
    // The writer's own error blames the sink, so it is asked for only if that is right.
    return ingot_writer_finish(&obj->text, NULL) || (!obj->is_stopped && ingot_writer_finish(&obj->text, work->error));
}

static bool write_model(job *work, ingot_sink sink, const ingot_model *model, const ingot_obj_options *options) {
    const ingot_pose *pose = options->pose;
    if (!model || !sink.write || (pose && pose->model != model)) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an OBJ needs a sink, a model, and no other model's pose");
    }
    ingot__job_limit(work, model->limits);
    if (pose) return write_pose(work, sink, pose, options);
    ingot_pose *at_rest = ingot_pose_create(model, &work->root->host.allocator, work->error);
    if (at_rest) at_rest->portable = work->root->host.portable;
    bool written = at_rest && write_pose(work, sink, at_rest, options);
    ingot_pose_free(at_rest);
    return written;
}

bool ingot_export_obj(const ingot_model *model, const ingot_obj_options *options, ingot_sink sink, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    bool written = write_model(work, sink, model, options ? options : &(ingot_obj_options){0});
    ingot__job_finish(work);
    return written;
}
