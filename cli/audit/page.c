// ingot audit --html: writes page.html with a line of JSON for each model in place of its marker, and a thumbnail of
// each beside it. The page's script makes the table, and sets names only as text.
#include <string.h>

#include "audit.h"
#include "base/platform.h"
#include "base/sha256.h"
#include "ingot/output.h"

// The text of page.html.
extern const char audit_page_template[];

static const char rows_marker[] = "ROWS-GO-HERE";

// Pages of every release have this within their first bytes.
static const char signature[] = "<meta name=\"generator\" content=\"ingot audit\">";

struct audit_page {
    const char *folder;
    char *path;
    thumbnailer *drawer;  // NULL for a page without pictures.
    ingot_output output;
    ingot_writer writer;
};

#ifndef INGOT_WITH_GL
thumbnailer *open_thumbnailer(const cli_call *call, ingot_error *error) {
    (void)call;
    *error = (ingot_error){.code = INGOT_ERROR_UNSUPPORTED, .message = "this build of ingot cannot draw"};
    return NULL;
}

bool draw_thumbnail(thumbnailer *drawer, const char *path, const char *output) {
    (void)drawer, (void)path, (void)output;
    return false;
}

void close_thumbnailer(thumbnailer *drawer) {
    (void)drawer;
}
#endif

// A folder of models may well have an index.html of its own.
static bool is_foreign_file(const char *path) {
    os_file file;
    if (ingot__os_open(&file, path) != OS_OK) return false;
    char start[256] = {0};
    bool is_read = ingot__os_read(&file, 0, start, (size_t)MIN(file.size, sizeof start - 1));
    ingot__os_close(&file);
    return !is_read || !strstr(start, signature);
}

static bool open_output(audit_page *page) {
    if (is_foreign_file(page->path))
        return !cli_fail("%s is not an audit page, and would be replaced; choose another folder", page->path);
    ingot_error error;
    return ingot_output_open(&page->output, page->path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error) ||
           !cli_print_error(page->path, &error);
}

audit_page *audit_open_page(const cli_call *call, const char *folder) {
    audit_page *page = cli_allocate(1, sizeof *page);
    page->folder = folder;
    page->path = cli_format("%s%sindex.html", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    cli_defer_interruptions();
    if (!open_output(page)) {
        free(page->path);
        free(page);
        cli_allow_interruptions();
        return NULL;
    }
    ingot_error error;
    if (!cli_flag(call, "--no-pictures") && !(page->drawer = open_thumbnailer(call, &error))) {
        cli_text(stderr, CLI_YELLOW, "warning  ");
        cli_line(stderr, CLI_PLAIN, "the page has no pictures: %s", error.message);
    }
    ingot_writer_start(&page->writer, ingot_output_sink(&page->output), 0);
    ingot_write_bytes(&page->writer, audit_page_template,
                      (size_t)(strstr(audit_page_template, rows_marker) - audit_page_template));
    return page;
}

// Named by a digest of the model's path, so that it needs no escaping and the next audit replaces it. Returns its URL
// for free(), or NULL.
static char *make_picture(const audit_page *page, const audit_row *row) {
    if (!page->drawer || row->verdict == AUDIT_REFUSED) return NULL;
    uint8_t digest[32];
    ingot__sha256(digest, row->path, strlen(row->path));
    char name[21];
    for (size_t i = 0; 2 * i + 1 < sizeof name; i++) snprintf(name + 2 * i, 3, "%02x", digest[i]);
    char *url = cli_format("thumbnails/%s.png", name), *output = cli_format("%s/%s", page->folder, url);
    bool is_drawn = draw_thumbnail(page->drawer, row->path, output);
    free(output);
    if (is_drawn) return url;
    free(url);
    return NULL;
}

static void write_text(audit_page *page, const char *text) {
    ingot_write_bytes(&page->writer, text, strlen(text));
}

void audit_add_to_page(audit_page *page, const audit_row *row) {
    char *picture = make_picture(page, row);
    write_text(page, "{\"picture\":\"");
    write_text(page, picture ? picture : "");
    write_text(page, "\",");
    free(picture);
    // The row's members follow. Only "<" could end the element that they are in, and JSON has it only within strings.
    for (const char *rest = row->json + 1; *rest;) {
        size_t length = strcspn(rest, "<");
        ingot_write_bytes(&page->writer, rest, length);
        rest += length;
        if (!*rest) break;
        write_text(page, "\\u003c");
        rest++;
    }
}

bool audit_close_page(audit_page *page) {
    write_text(page, strstr(audit_page_template, rows_marker) + strlen(rows_marker));
    ingot_error error;
    bool is_complete = ingot_writer_finish(&page->writer, &error) && !cli_is_interrupted();
    bool is_published = ingot_output_close(&page->output, is_complete, &error);
    if (page->drawer) close_thumbnailer(page->drawer);
    cli_allow_interruptions();
    if (is_published)
        cli_line(stdout, CLI_PLAIN, "%s", page->path);
    else
        cli_print_error(page->path, &error);
    free(page->path);
    free(page);
    return is_published;
}
