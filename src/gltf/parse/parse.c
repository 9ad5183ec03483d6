// Parses the JSON text into a document, and then makes the checks that need the whole of it: the version, the
// extensions, the range of every reference, and the limits on counts.
#include "gltf/parse/parse.h"

#include "gltf/extensions.h"
#include "gltf/parse/container.h"
#include "gltf/parse/reader.h"
#include "ingot/extras.h"

typedef struct gltf_version {
    uint32_t major, minor;
} gltf_version;

static const char *parse_digits(const char *text, uint32_t *value) {
    size_t length = strspn(text, "0123456789");
    *value = 0;
    for (size_t i = 0; i < length && i < 9; i++) *value = 10 * *value + (uint32_t)(text[i] - '0');
    return length > 0 ? text + length : NULL;
}

// Returns what follows "major.minor", or NULL. The major number is set whenever there is one.
static const char *parse_version(const char *text, gltf_version *parsed) {
    *parsed = (gltf_version){0};
    text = parse_digits(text, &parsed->major);
    return text && *text == '.' ? parse_digits(text + 1, &parsed->minor) : NULL;
}

static bool check_major_version(job *work, const char *text) {
    gltf_version found;
    parse_version(text, &found);
    place where = AT_POINTER("/asset/version");
    if (found.major == 1) {
        return FAIL(work, INGOT_ERROR_VERSION, where,
                    "this is glTF 1.0, and ingot reads glTF 2.0; convert it, for instance with gltf-pipeline");
    }
    return found.major == 2 ||
           FAIL(work, INGOT_ERROR_VERSION, where, "the version is \"%.40s\", and ingot reads glTF 2.0", text);
}

// A file that states no version is taken for glTF 2.0 if it has lists that other JSON would not.
static bool assume_version(job *work, document *doc) {
    bool has_objects = doc->nodes.count || doc->scenes.count || doc->meshes.count || doc->materials.count;
    if (doc->accessors.count == 0 && !(doc->has_asset && has_objects)) {
        return FAIL(work, INGOT_ERROR_INVALID, AT_POINTER(doc->has_asset ? "/asset/version" : "/asset"),
                    "\"%s\" is required, but absent, and nothing else shows that this JSON is glTF 2.0",
                    doc->has_asset ? "version" : "asset");
    }
    doc->asset.version = "2.0";
    return true;
}

static bool check_version(report_builder *report, document *doc) {
    if (!doc->asset.version && !assume_version(report->work, doc)) return false;
    if (!check_major_version(report->work, doc->asset.version)) return false;
    gltf_version declared, least;
    const char *rest = parse_version(doc->asset.version, &declared);
    if (!rest || *rest) NOTE(report, REPORT_VALUE_MALFORMED, AT_POINTER("/asset/version"));
    if (declared.minor > 0)
        NOTE(report, REPORT_NEWER_VERSION, AT_POINTER("/asset/version"), .detail = doc->asset.version);
    if (!doc->min_version) return true;
    rest = parse_version(doc->min_version, &least);
    if (!rest || *rest) NOTE(report, REPORT_VALUE_MALFORMED, AT_POINTER("/asset/minVersion"));
    return least.major < 2 || (least.major == 2 && least.minor == 0) ||
           FAIL(report->work, INGOT_ERROR_VERSION, AT_POINTER("/asset/minVersion"),
                "the file's minVersion is %.40s, and ingot reads glTF 2.0; export it for 2.0", doc->min_version);
}

// A glTF 1.0 file breaks the schema in many places. If the version is the real cause, this replaces the error.
static void check_version_after_error(job *work, const char *text) {
    ingot_json value = ingot_extras_find(text, "/asset/version");
    // glTF 1.0 has objects keyed by name where 2.0 has arrays.
    if (value.type == INGOT_JSON_ABSENT && ingot_extras_find(text, "/accessors").type == INGOT_JSON_OBJECT)
        check_major_version(work, "1.0");
    char spelled[32] = {0};
    if (value.type == INGOT_JSON_NUMBER) memcpy(spelled, value.text, MIN(value.size, sizeof spelled - 1));
    if (value.type == INGOT_JSON_NUMBER || ingot_json_read_string(value, spelled, sizeof spelled))
        check_major_version(work, spelled);
}

static bool read_document(gltf_reader *state) {
    const char *at = skip_space(state, state->text);
    // The schema's own nesting is not counted as it is read, so a limit that it could reach is checked apart.
    bool is_within_depth =
        state->scanner.depth_limit >= MAX_PATH_STEPS || ingot__json_skip_value(&state->scanner, at, 0);
    at = is_within_depth ? ingot__read_object(state, at, &ingot__document_schema, state->doc) : NULL;
    if (at) at = skip_space(state, at);
    if (at && at != state->scanner.end) at = ingot__json_fault(&state->scanner, at, "the end of the text");
    if (at) return true;
    if (state->scanner.fault_at) {
        char pointer[POINTER_CAPACITY];
        ingot__reader_pointer(pointer, state, state->depth);
        if (starts_comment(state->scanner.fault_at)) {
            ingot__error_set(state->work->error, INGOT_ERROR_SYNTAX, AT_POINTER(pointer),
                             "the text has a comment, and JSON allows none; remove it");
            ingot__json_set_position(state->work->error, state->text, state->scanner.fault_at);
            return false;
        }
        return ingot__json_describe_fault(state->work->error, &state->scanner, state->text, pointer);
    }
    if (state->work->error->code == INGOT_ERROR_INVALID) check_version_after_error(state->work, state->text);
    return false;
}

// The reader only kept the highest reference into each collection. If one is too high, a second reading finds it, and
// refuses it or makes a document without it.
static bool check_references(const gltf_reader *first, const gltf_reader *start) {
    document *doc = first->doc;
    const uint32_t sizes[COLLECTION_COUNT] = {
        [IN_ACCESSORS] = doc->accessors.count, [IN_BUFFERS] = doc->buffers.count,   [IN_VIEWS] = doc->views.count,
        [IN_CAMERAS] = doc->cameras.count,     [IN_IMAGES] = doc->images.count,     [IN_LIGHTS] = doc->lights.count,
        [IN_MATERIALS] = doc->materials.count, [IN_MESHES] = doc->meshes.count,     [IN_NODES] = doc->nodes.count,
        [IN_SAMPLERS] = doc->samplers.count,   [IN_SCENES] = doc->scenes.count,     [IN_SKINS] = doc->skins.count,
        [IN_TEXTURES] = doc->textures.count,   [IN_VARIANTS] = doc->variants.count,
    };
    bool is_in_range = true;
    for (size_t i = 0; i < COLLECTION_COUNT; i++) is_in_range &= first->summary.reference_end[i] <= sizes[i];
    if (is_in_range) return true;

    // All else was reported by the first reading, and the checks since then have completed these.
    const ingot_asset asset = doc->asset;
    const string_list extensions_used = doc->extensions_used;
    gltf_reader again = *start;
    again.report = &(report_builder){.work = first->work};
    again.dangling = first->report;
    again.collection_sizes = sizes;
    if (!read_document(&again)) return false;
    doc->asset = asset;
    doc->extensions_found = first->summary.extensions_found;
    doc->extensions_used = extensions_used;
    return true;
}

static bool check_counts(model_builder *builder, const document *doc) {
    job *work = builder->work;
    const ingot_limits *limits = &builder->limits;
    return CHECK_LIMIT(work, limits, accessors, doc->accessors.count, AT_POINTER("/accessors")) &&
           CHECK_LIMIT(work, limits, buffer_views, doc->views.count, AT_POINTER("/bufferViews")) &&
           CHECK_LIMIT(work, limits, nodes, doc->nodes.count, AT_POINTER("/nodes")) &&
           CHECK_LIMIT(work, limits, materials, doc->materials.count, AT_POINTER("/materials")) &&
           CHECK_LIMIT(work, limits, scenes, doc->scenes.count, AT_POINTER("/scenes"));
}

bool ingot__parse_document(model_builder *builder, document *doc, const char *text, size_t size) {
    assert(text[size] == 0);
    const gltf_reader start = {
        .scanner = {.end = text + size,
                    .depth_limit = (uint32_t)MIN(builder->limits.json_depth, (uint64_t)JSON_MAX_DEPTH)},
        .work = builder->work,
        .memory = size >= LARGE_DOCUMENT ? &builder->work->staging : &builder->work->scratch,
        .report = &builder->report,
        .give_up_at = text + size + 1,
        .options = builder->options,
        .limits = &builder->limits,
        .text = text,
        .doc = doc,
    };
    gltf_reader state = start;
    if (!ingot__read_ahead(&state) || !read_document(&state)) return false;
    doc->extensions_found = state.summary.extensions_found;

    // The version and the extensions come first, since either may explain a reference that seems out of range.
    if (!check_version(&builder->report, doc)) return false;
    if (!ingot__check_extensions(&builder->report, doc, builder->options)) return false;
    if (!check_references(&state, &start)) return false;
    doc->text_end = text + size;
    doc->file_accessor_count = doc->accessors.count;
    return check_counts(builder, doc);
}
