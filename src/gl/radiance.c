// A file is lines of text up to an empty one, a line with the size, and then rows of pixels: three mantissas and their
// shared exponent.
#include "gl/radiance.h"

#include <string.h>

enum {
    LARGEST_SIDE = 32767,
    LONGEST_LITERAL = 128,
    EXPONENT_BIAS = 128 + 8
};

static size_t bytes_left(const radiance_file *file) {
    return (size_t)(file->end - file->next);
}

static bool skip_text(radiance_file *file, const char *text) {
    size_t length = strlen(text);
    if (bytes_left(file) < length || memcmp(file->next, text, length) != 0) return false;
    file->next += length;
    return true;
}

static bool skip_line_end(radiance_file *file) {
    return skip_text(file, "\n") || skip_text(file, "\r\n");
}

// EXPOSURE and the other lines are passed over, as other renderers do.
static bool read_header(job *work, radiance_file *file) {
    if (!skip_text(file, "#?"))
        return ingot__gl_fail(work->error, INGOT_ERROR_FORMAT, "not a Radiance .hdr file, which begins with #?");
    do {
        if (skip_text(file, "FORMAT=") && !skip_text(file, "32-bit_rle_rgbe"))
            return ingot__gl_fail(work->error, INGOT_ERROR_UNSUPPORTED, "its FORMAT is not 32-bit_rle_rgbe");
        const uint8_t *end = memchr(file->next, '\n', bytes_left(file));
        if (!end) return ingot__gl_fail(work->error, INGOT_ERROR_TRUNCATED, "the file ends within its header");
        file->next = end + 1;
    } while (!skip_line_end(file));
    return true;
}

// As in "-Y 512". The sign that pictures usually have is `usual`.
static bool read_side(radiance_file *file, const char *usual, const char *reversed, uint32_t *side, bool *is_reversed) {
    *is_reversed = skip_text(file, reversed);
    if (!*is_reversed && !skip_text(file, usual)) return false;
    while (skip_text(file, " ")) continue;
    while (bytes_left(file) && *file->next >= '0' && *file->next <= '9' && *side <= LARGEST_SIDE)
        *side = 10 * *side + (uint32_t)(*file->next++ - '0');
    while (skip_text(file, " ")) continue;
    return *side >= 1 && *side <= LARGEST_SIDE;
}

bool ingot__gl_open_radiance(job *work, radiance_file *file, const uint8_t *data, size_t size) {
    *file = (radiance_file){.next = data, .end = data + size};
    if (!read_header(work, file)) return false;
    if (!read_side(file, "-Y", "+Y", &file->height, &file->starts_at_bottom) ||
        !read_side(file, "+X", "-X", &file->width, &file->starts_at_right) || !skip_line_end(file)) {
        return ingot__gl_fail(work->error, INGOT_ERROR_INVALID,
                              "the line after its header must be like -Y 512 +X 1024, with sides from 1 to %d",
                              LARGEST_SIDE);
    }
    file->encoded = arena_allocate(&work->scratch, file->width, sizeof *file->encoded);
    file->row = NEW(&work->scratch, ingot_vec3, file->width);
    return file->encoded && file->row;
}

static const char cut_short[] = "is cut short";

// These return what is wrong with the row, or NULL. In the first form each of the four channels has runs of its own.
static const char *read_channel_runs(radiance_file *file) {
    if (((uint32_t)file->next[2] << 8 | file->next[3]) != file->width) return "has another width than the picture";
    file->next += 4;
    for (size_t channel = 0; channel < 4; channel++) {
        for (uint32_t x = 0; x < file->width;) {
            if (!bytes_left(file)) return cut_short;
            bool repeats = *file->next > LONGEST_LITERAL;
            uint32_t count = *file->next++ - (repeats ? (uint32_t)LONGEST_LITERAL : 0);
            if (count == 0 || count > file->width - x) return "has a run that does not fit it";
            if (bytes_left(file) < (repeats ? 1 : count)) return cut_short;
            for (uint32_t i = 0; i < count; i++) file->encoded[x++][channel] = file->next[repeats ? 0 : i];
            file->next += repeats ? 1 : count;
        }
    }
    return NULL;
}

// In the older form, mantissas of 1, 1, 1 repeat the pixel before. Several such marks are the digits of one count.
static const char *read_whole_pixels(radiance_file *file) {
    for (uint32_t x = 0, shift = 0; x < file->width; file->next += 4) {
        if (bytes_left(file) < 4) return cut_short;
        if (memcmp(file->next, "\1\1\1", 3) != 0) {
            memcpy(file->encoded[x++], file->next, 4);
            shift = 0;
            continue;
        }
        uint32_t count = (uint32_t)file->next[3] << shift;
        if (x == 0 || shift > 8 || count > file->width - x) return "has a run that does not fit it";
        for (; count > 0; count--, x++) memcpy(file->encoded[x], file->encoded[x - 1], 4);
        shift += 8;
    }
    return NULL;
}

// Writers round mantissas down, so the middle of a step is the best guess.
static ingot_vec3 decode_pixel(const uint8_t *pixel) {
    ingot_vec3 mantissas = {(float)pixel[0] + 0.5F, (float)pixel[1] + 0.5F, (float)pixel[2] + 0.5F};
    return vec3_scale(mantissas, pixel[3] ? ldexpf(1, pixel[3] - EXPONENT_BIAS) : 0);
}

bool ingot__gl_read_radiance_row(job *work, radiance_file *file, uint32_t *y) {
    const uint8_t *start = file->next;
    bool has_channel_runs = bytes_left(file) >= 4 && start[0] == 2 && start[1] == 2 && start[2] < 128;
    const char *fault = has_channel_runs ? read_channel_runs(file) : read_whole_pixels(file);
    if (fault)
        return ingot__gl_fail(work->error, fault == cut_short ? INGOT_ERROR_TRUNCATED : INGOT_ERROR_INVALID,
                              "row %u of %u %s", file->rows_read + 1, file->height, fault);
    for (uint32_t x = 0; x < file->width; x++)
        file->row[file->starts_at_right ? file->width - 1 - x : x] = decode_pixel(file->encoded[x]);
    *y = file->starts_at_bottom ? file->height - 1 - file->rows_read : file->rows_read;
    file->rows_read++;
    return true;
}
