// Opens a .gltf or .glb file. The first bytes tell which it is. A GLB's chunks are walked by their headers, and only
// the JSON is read here: the binary chunk is left for storage/buffers.c.
#include "gltf/parse/container.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    MAX_GLB_CHUNKS = 1024
};

static bool starts_with(const uint8_t *bytes, size_t size, const char *prefix) {
    char start[32] = {0};
    memcpy(start, bytes, MIN(size, strlen(prefix)));
    return ingot__equal_ignoring_case(start, prefix);
}

const char *ingot__describe_foreign_format(const uint8_t *bytes, size_t size) {
    if (starts_with(bytes, size, "\x1f\x8b\x08")) return "gzip data; decompress it first";
    if (starts_with(bytes, size, "PK\x03\x04")) return "a ZIP archive; unpack it first";
    if (starts_with(bytes, size, "version https://git-lfs"))
        return "a Git LFS pointer; fetch the real file with `git lfs pull`";
    size_t skipped = starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
    while (skipped < size && bytes[skipped] != 0 && strchr(" \t\r\n", bytes[skipped])) skipped++;
    bytes += skipped;
    size -= skipped;
    if (starts_with(bytes, size, "<!doctype html") || starts_with(bytes, size, "<html") ||
        starts_with(bytes, size, "<!--"))
        return "an HTML web page; download the file itself, not the page that shows it";
    if (starts_with(bytes, size, "<?xml") || starts_with(bytes, size, "<error>"))
        return "XML, such as the error message of a storage service; download the file again";
    return NULL;
}

// Reads the JSON into padded memory, and strips a byte order mark and trailing padding from it.
static bool load_json_text(model_builder *builder, container *opened, input *file, uint64_t offset, uint64_t size) {
    job *work = builder->work;
    if (!CHECK_LIMIT(work, &builder->limits, json_bytes, size, WHOLE_FILE)) return false;
    // The document takes about as much as its text.
    bool has_own_block = size >= LONG_TEXT;
    ingot__pool_plan(size >= LARGE_DOCUMENT ? &work->root->staging : &work->root->scratch,
                     has_own_block ? size + size / 2 : 3 * size);
    // Without images, only the document tells how much of the binary data is needed.
    plan_model_memory(work, size, builder->options->skip_images ? 0 : file->size - size);
    char *text = has_own_block ? ingot__block_allocate(&work->scratch, size + TEXT_PADDING)
                               : NEW(&work->scratch, char, size + TEXT_PADDING);
    if (!text || !ingot__input_read(work, file, offset, text, (size_t)size)) return false;
    memset(text + size, 0, TEXT_PADDING);
    if (has_own_block) opened->json.block = text;
    size_t length = (size_t)size;
    if (memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        NOTE(&builder->report, REPORT_BYTE_ORDER_MARK, WHOLE_FILE);
        text += 3;
        length -= 3;
    }
    size_t content = length;
    while (content > 0 && (text[content - 1] == 0 || text[content - 1] == ' ')) content--;
    if (memchr(text + content, 0, length - content)) NOTE(&builder->report, REPORT_GLB_PADDING, WHOLE_FILE);
    memset(text + content, 0, length - content);
    opened->json.text = text;
    opened->json.size = content;
    return true;
}

static bool refuse_truncated_glb(job *work, const input *file, uint64_t declared) {
    return FAIL(work, INGOT_ERROR_TRUNCATED, WHOLE_FILE,
                "the GLB is truncated: it needs %" PRIu64 " bytes and has %" PRIu64 "; copy or download it again",
                declared, file->size);
}

typedef struct glb_chunk {
    uint64_t offset, size;  // Of its data.
} glb_chunk;

// Walks the chunks by their declared lengths. The first JSON chunk and the first binary chunk count.
static bool find_chunks(model_builder *builder, container *opened, input *file, glb_chunk *json) {
    report_builder *report = &builder->report;
    uint64_t end = MIN(opened->declared_size, file->size), offset = GLB_HEADER_SIZE;
    for (uint32_t index = 0; index < MAX_GLB_CHUNKS && span_fits(offset, CHUNK_HEADER_SIZE, end); index++) {
        uint8_t header[CHUNK_HEADER_SIZE];
        if (!ingot__input_read(builder->work, file, offset, header, sizeof header)) return false;
        glb_chunk next = {offset + CHUNK_HEADER_SIZE, load_u32(header)};
        bool is_json = memcmp(header + 4, "JSON", 4) == 0, is_binary = memcmp(header + 4, "BIN", 4) == 0;
        if (is_json && json->offset == 0) *json = next;
        if (is_binary && !opened->has_binary) {
            opened->has_binary = true;
            opened->binary_offset = next.offset;
            opened->binary_size = MIN(next.size, file->size - next.offset);
        }
        if (is_json != (index == 0) || (is_binary && index != 1)) NOTE(report, REPORT_GLB_CHUNK_ORDER, WHOLE_FILE);
        if (!is_json && !is_binary) NOTE(report, REPORT_UNKNOWN_CHUNK, WHOLE_FILE);
        if (next.size % 4 != 0) NOTE(report, REPORT_GLB_PADDING, WHOLE_FILE);
        offset = next.offset + next.size;
    }
    if (offset != opened->declared_size || offset > file->size) {
        ingot__note_that(report, FINDING(REPORT_GLB_LENGTH, WHOLE_FILE),
                         "The GLB's header gives %" PRIu64 " bytes, its chunks take %" PRIu64
                         " and the file has %" PRIu64 ".",
                         opened->declared_size, offset, file->size);
    }
    opened->declared_size = MAX(opened->declared_size, offset);
    if (file->size > opened->declared_size)
        NOTE(report, REPORT_SURPLUS_BYTES, WHOLE_FILE, .count = file->size - opened->declared_size);
    return true;
}

static bool open_glb(model_builder *builder, container *opened, input *file, const uint8_t *head) {
    job *work = builder->work;
    if (file->size < GLB_HEADER_SIZE) return refuse_truncated_glb(work, file, GLB_HEADER_SIZE + CHUNK_HEADER_SIZE);
    unsigned version = load_u32(head + 4);
    if (version == 1) {
        return FAIL(work, INGOT_ERROR_VERSION, WHOLE_FILE,
                    "this is binary glTF 1.0, and ingot reads glTF 2.0; convert it, for instance with gltf-pipeline");
    }
    if (version != 2)
        return FAIL(work, INGOT_ERROR_VERSION, WHOLE_FILE, "the GLB is of version %u, and ingot reads version 2",
                    version);
    opened->is_glb = true;
    opened->declared_size = load_u32(head + 8);
    glb_chunk json = {0};
    if (!find_chunks(builder, opened, file, &json)) return false;
    if (json.offset == 0 && opened->declared_size <= file->size) {
        return FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE,
                    "the GLB has no JSON chunk within the length that its header gives");
    }
    if (json.offset == 0 || !span_fits(json.offset, json.size, file->size))
        return refuse_truncated_glb(work, file, opened->declared_size);
    return load_json_text(builder, opened, file, json.offset, json.size);
}

bool ingot__open_container(model_builder *builder, container *opened, input *file, const uint8_t *head) {
    *opened = (container){0};
    if (memcmp(head, "glTF", 4) == 0) return open_glb(builder, opened, file, head);
    size_t first = memcmp(head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (first < HEAD_SIZE && head[first] != 0 && strchr(" \t\r\n", head[first])) first++;
    bool is_utf16 =
        load_u16(head) == 0xfeff || load_u16(head) == 0xfffe || (head[0] == '{' && head[1] == 0 && head[2] != 0);
    // The parser says where a comment is.
    if (!is_utf16 && (first >= HEAD_SIZE - 1 || head[first] == '{' || starts_comment((const char *)head + first)))
        return load_json_text(builder, opened, file, 0, file->size);

    const char *foreign_format = ingot__describe_foreign_format(head, HEAD_SIZE);
    if (!foreign_format && first < HEAD_SIZE && head[first] == '<')
        foreign_format = "XML or HTML, and glTF is JSON; download or export it again";
    if (is_utf16) foreign_format = "UTF-16 text, and glTF must be UTF-8; save it again as UTF-8";
    if (first >= file->size) foreign_format = "empty";
    return FAIL(builder->work, INGOT_ERROR_FORMAT, WHOLE_FILE, "the file is %s",
                foreign_format ? foreign_format : "neither glTF (a JSON object), GLB, CNJ nor an ingot artifact");
}
