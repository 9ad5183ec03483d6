// output.h: files that appear whole or not at all.
#include <ingot/output.h>

#include "check.h"

#define PATH "output/deep/note.txt"

static buffer contents;

static bool publish(const char *text, uint32_t flags, bool complete) {
    static ingot_output output;
    if (!ingot_output_open(&output, PATH, flags, NULL)) return false;
    ingot_sink sink = ingot_output_sink(&output);
    CHECK(sink.write(sink.user, text, strlen(text)));
    ingot_output_clear_litter("output/deep");  // It must spare the file of a live writer.
    CHECK(strstr(output.temporary, "deep") && !same(output.temporary, PATH));
    return ingot_output_close(&output, complete, NULL);
}

static bool holds(const char *text) {
    return read_file(&contents, PATH) && same(contents.data, text);
}

int main(void) {
    (void)remove(PATH);
    CHECK(publish("first", INGOT_OUTPUT_MAKE_FOLDERS, true) && holds("first"));
    CHECK(!publish("second", 0, true) && holds("first"));
    CHECK(!publish("third", INGOT_OUTPUT_REPLACE, false) && holds("first"));
    CHECK(publish("fourth", INGOT_OUTPUT_REPLACE, true) && holds("fourth"));
    return 0;
}
