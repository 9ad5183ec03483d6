// File names that do not clash, and strings that CNA's reader cannot mistake. That reader finds a member by searching
// the text for its quoted key, counts brackets without regard to strings, and decodes no escapes.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "formats/xna/cnj/converter.h"

enum {
    LONGEST_BASE_NAME = 80,
    LONGEST_NAME_PART = 72  // With the base name, two of these and a suffix fit the 255 bytes of a file name.
};

static const char *or_empty(cnj_converter *converter, const char *text) {
    converter->failed |= !text;
    return text ? text : "";
}

const char *ingot__cnj_format(cnj_converter *converter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(&converter->work->result, char, size);
    va_start(arguments, format);
    if (text) (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return or_empty(converter, text);
}

static bool is_upper_case(char c) {
    return c >= 'A' && c <= 'Z';
}

static const char *cleaned(cnj_converter *converter, const char *text, bool keeps_non_ascii) {
    size_t length = 0;
    while (length < LONGEST_NAME_PART && text[length]) length++;
    char *clean = ingot__arena_string(&converter->work->result, text, length);
    for (char *c = clean; c && *c; c++) {
        if (keeps_non_ascii && (uint8_t)*c >= 0x80) continue;
        if (!is_upper_case(*c) && !(*c >= 'a' && *c <= 'z') && !(*c >= '0' && *c <= '9') && *c != '-') *c = '_';
    }
    return or_empty(converter, clean);
}

static bool is_member_name(const char *text) {
    // clang-format off
    static const char *const others[] = {
        "cnjVersion", "type", "sourceFile", "skeleton", "bones", "lights", "animations", "materialVariantNames",
        "gltfImportReport", "meshes", "name", "parent", "transform", "direction", "diffuseColor", "clip",
        "diagnostics", "code", "severity", "kind", "subject", "count", "worstMagnitude", "details", "message",
        "vertices", "indices", "vertexStride", "effect", "parentBone", "variantOf", "materialVariant", "partOfMesh",
        "texture2", "vertexColorEnabled", "unlit", "primitiveTopology", "metallicFactor", "roughnessFactor",
        "emissiveFactor", "alpha", "ior", "specularFactor", "specularColorFactor", "normalScale", "occlusionStrength",
        "textureCoordinateSets", "specularTextureCoordinateSets", "textureTransforms", "specularTextureTransforms",
        "alphaMode", "alphaCutoff", "doubleSided", "morphTargets", "morphWeights", "morphFlatNormals",
        "morphWeightTrack", "stepInterpolation", "cubicSpline", "keys", "time", "weights", "inTangent", "outTangent"};
    // clang-format on
    if (*text < 'a' || *text > 'z') return false;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(others); i++) found |= strcmp(text, others[i]) == 0;
    for (size_t i = 0; i < CNJ_STATISTIC_COUNT; i++) found |= strcmp(text, ingot__cnj.statistics[i]) == 0;
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        const cnj_slot *slot = &ingot__cnj.slots[i];
        found |= strcmp(text, slot->file_key) == 0 || strcmp(text, slot->filter_key) == 0 ||
                 strcmp(text, slot->address_u_key) == 0 || strcmp(text, slot->address_v_key) == 0;
    }
    return found;
}

static bool has_paired_brackets(const char *text) {
    size_t open = 0;
    for (; *text; text++) {
        if (*text == ']' && open-- == 0) return false;
        open += *text == '[';
    }
    return open == 0;
}

// The length of the control character at `text`, which JSON would need an escape for; else 0.
static size_t control_length(const char *text) {
    uint8_t first = (uint8_t)text[0];
    if (first == 0xc2 && (uint8_t)text[1] < 0xa0) return 2;
    return first < ' ' || first == 0x7f;
}

// `safe` needs room for the text, which only shrinks. Returns the length.
static size_t replace_awkward_characters(char *safe, const char *text) {
    const char *awkward = has_paired_brackets(text) ? "\"\\{}" : "\"\\{}[]", *harmless = "'/()()";
    size_t length = 0;
    while (*text) {
        const char *found = strchr(awkward, *text);
        size_t control = control_length(text);
        safe[length++] = control ? '_' : found ? harmless[found - awkward] : *text;
        text += MAX(control, 1);
    }
    safe[length] = 0;
    return length;
}

const char *ingot__cnj_safe_text(cnj_converter *converter, const char *text) {
    char *safe = NEW(&converter->work->result, char, strlen(text) + sizeof "_");
    if (safe && converter->target->is_binary) {
        memcpy(safe, text, strlen(text) + 1);
    } else if (safe) {
        size_t length = replace_awkward_characters(safe, text);
        if (is_member_name(safe)) memcpy(safe + length, "_", sizeof "_");
    }
    return or_empty(converter, safe);
}

const char *ingot__cnj_cut(cnj_converter *converter, const char *name) {
    size_t length = ingot__utf8_prefix(name, CNJ_LONGEST_NAME);
    return name[length] ? or_empty(converter, ingot__arena_string(&converter->work->result, name, length)) : name;
}

const char *ingot__cnj_safe_name(cnj_group *group, const char *name) {
    const char *safe = ingot__cnj_safe_text(group->converter, ingot__cnj_cut(group->converter, name));
    CNJ_NOTE(group, NAMES, strcmp(safe, name) != 0, .detail = safe,
             .message = group->converter->target->is_binary ? "Very long names were cut." : NULL);
    return safe;
}

bool ingot__cnj_check_base_name(cnj_converter *converter) {
    const char *name = converter->name;
    char safe[LONGEST_BASE_NAME + 1];
    size_t length = strlen(name);
    if (length > 0 && length <= LONGEST_BASE_NAME && ingot__utf8_is_valid(name, length) && !strpbrk(name, "/:")) {
        replace_awkward_characters(safe, name);
        if (strcmp(safe, name) == 0) return true;
    }
    return FAIL(converter->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                "\"%.100s\" cannot begin %s's file names; use 1 to %d bytes of UTF-8 without slashes, colons, double "
                "quotes, braces, unpaired brackets or control characters",
                name, converter->target->name, LONGEST_BASE_NAME);
}

// The string kept under a name, which is NULL at first. Letter case is ignored, as some file systems ignore it.
static const char **entry_ignoring_case(cnj_converter *converter, keyed_list *names, const char *name) {
    if (converter->failed) return NULL;
    size_t length = strlen(name);
    char *folded = ingot__job_workspace(converter->work, length);
    for (size_t i = 0; folded && i < length; i++) folded[i] = is_upper_case(name[i]) ? (char)(name[i] | 0x20) : name[i];
    const char **entry =
        folded ? KEYED_ITEM(&converter->work->scratch, names, const char *, folded, length, NULL) : NULL;
    converter->failed |= !entry;
    return entry;
}

static bool is_taken(cnj_converter *converter, const char *stem) {
    const char *name = ingot__cnj_format(converter, "%s.%s", stem, converter->target->extension);
    const char **owner = entry_ignoring_case(converter, &converter->owners, name);
    return owner && *owner;
}

const char *ingot__cnj_stem(cnj_converter *converter, const char *prefix, const char *text, uint32_t number) {
    const char *exact = ingot__cnj_format(converter, "%s_%s", prefix, cleaned(converter, text, true));
    const char **known = entry_ignoring_case(converter, &converter->stems, exact);
    if (!known) return "";
    // Names that are equal even with their own letters get one stem, so that claiming the second file fails.
    if (*known) return *known;
    const char *plain = ingot__cnj_format(converter, "%s_%s", prefix, cleaned(converter, text, false));
    for (*known = plain; is_taken(converter, *known);) *known = ingot__cnj_format(converter, "%s_%u", plain, number++);
    return *known;
}

bool ingot__cnj_claim_name(cnj_converter *converter, const char *name, const char *owner) {
    assert(owner);
    const char **known = entry_ignoring_case(converter, &converter->owners, name);
    if (!known) return false;
    if (*known) {
        return FAIL(converter->work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                    "names clash: %s and %s would both be \"%s\"; rename one of them in the source", *known, owner,
                    name);
    }
    *known = owner;
    return true;
}
