// The vector passes over text give what the plain ones give.
#include "base/job.h"
#include "support/document.h"
#include "json/base64.h"
#include "json/bytes.h"

TEST(every_byte_in_every_place_is_classified) {
    for (size_t place_in_run = 0; place_in_run < BYTES_WIDTH; place_in_run++) {
        for (int byte = 0; byte < 256; byte++) {
            char spaces[] = " \t\r\n \t\r\n \t\r\n \t\r\n", plain[] = " !#[]~\x7f"
                                                                      "az09AZ/:,";
            spaces[place_in_run] = plain[place_in_run] = (char)byte;
            bool is_space = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
            bool is_plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
            assert_int_equal(bytes_space_length(spaces), is_space ? BYTES_WIDTH : place_in_run);
            assert_int_equal(bytes_space_length_plain(spaces), bytes_space_length(spaces));
            assert_int_equal(bytes_plain_length(plain), is_plain ? BYTES_WIDTH : place_in_run);
            assert_int_equal(bytes_plain_length_plain(plain), bytes_plain_length(plain));
        }
    }
}

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static bool has_vectors(void) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    bool vectors = work->vectors;
    ingot__job_finish(work);
    return vectors;
}

// In blocks of exactly the promised sizes, so that a sanitizer sees any excess.
static void check_decoding(const char *text, size_t length, size_t valid_length) {
    char *exact = malloc(length);
    uint8_t *bytes = malloc(length * 3 / 4);
    if (!exact || !bytes) abort();
    memcpy(exact, text, length);
    for (int vectors = 0; vectors <= has_vectors(); vectors++) {
        memset(bytes, 0x55, length * 3 / 4);
        assert_int_equal(ingot__base64_decode(bytes, exact, length, vectors), valid_length);
        for (size_t bit = 0; valid_length == length && bit < length * 3 / 4 * 8; bit++) {
            ptrdiff_t value = strchr(ALPHABET, text[bit / 6]) - ALPHABET;
            assert_int_equal(bytes[bit / 8] >> (7 - bit % 8) & 1, value >> (5 - bit % 6) & 1);
        }
    }
    free(exact);
    free(bytes);
}

TEST(base64_decodes_at_every_length_and_stops_at_every_foreign_byte) {
    char text[300];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof text; i++) text[i] = ALPHABET[i < 64 ? i : random_next(&seed) >> 58];
    for (size_t length = 2; length <= sizeof text; length++) check_decoding(text, length, length);
    for (size_t at = 0; at < 150; at++) {
        char kept = text[at];
        for (int byte = 0; byte < 256; byte++) {
            text[at] = (char)byte;
            if (byte == 0 || !strchr(ALPHABET, byte)) check_decoding(text, 150, at);
        }
        text[at] = kept;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_in_every_place_is_classified),
        cmocka_unit_test(base64_decodes_at_every_length_and_stops_at_every_foreign_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
