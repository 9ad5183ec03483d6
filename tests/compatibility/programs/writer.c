// writer.h: writing JSON.
#include <ingot/writer.h>

#include "check.h"

int main(void) {
    static buffer text;
    static ingot_writer writer;
    ingot_writer_start(&writer, sink_into(&text), 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "name", "a\"b");
    ingot_write_hex(&writer, "hex", "\x01\xfe", 2);
    ingot_write_begin_array(&writer, "all");
    ingot_write_bool(&writer, NULL, true);
    ingot_write_null(&writer, NULL);
    ingot_write_unsigned(&writer, NULL, UINT64_MAX);
    ingot_write_signed(&writer, NULL, -3);
    ingot_write_float(&writer, NULL, 0.1F);
    ingot_write_double(&writer, NULL, 0.25);
    ingot_write_floats(&writer, NULL, (const float[]){1, 2}, 2);
    ingot_write_json(&writer, NULL, "{}");
    ingot_write_end_array(&writer);
    ingot_write_end_object(&writer);
    ingot_write_bytes(&writer, "end", 3);
    CHECK(ingot_writer_finish(&writer, NULL));
    CHECK(same(
        text.data,
        "{\"name\":\"a\\\"b\",\"hex\":\"01fe\",\"all\":[true,null,18446744073709551615,-3,0.1,0.25,[1,2],{}]}\nend"));
    return 0;
}
