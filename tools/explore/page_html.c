#include "explore/page_html.h"

#include "base/text.h"

#include <stdint.h>
#include <string.h>

/* Only a linter compiles this without the Makefile's rule. */
#ifndef PAGE_FILES
#define PAGE_FILES ""
#endif

/* The Makefile packs the files as a name, a NUL, the text and a NUL for each. An empty name ends
 * them. */
extern const char page_files[];
__asm__(".pushsection .rodata\n"
        ".globl page_files\npage_files:\n"
        ".incbin \"" PAGE_FILES "\"\n"
        ".byte 0\n"
        ".popsection");

#define MARK "<!--PAGE-->"

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *text_of(const char *wanted)
{
    for (const char *name = page_files; *name; name = after(after(name)))
        if (strcmp(name, wanted) == 0)
            return after(name);
    return "";
}

void append_base64(struct buffer *text, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint8_t in[3] = {0};
        size_t count = size - at < 3 ? size - at : 3;
        memcpy(in, (const char *)bytes + at, count);
        unsigned bits = (unsigned)in[0] << 16 | (unsigned)in[1] << 8 | in[2];
        char out[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++)
            out[i] = digits[bits >> (18 - 6 * i) & 63];
        buffer_append(text, out, sizeof out);
    }
}

/* The modules inherit the nonce of the script that imports them. */
void append_page_policy(struct buffer *policy, const char *nonce, bool is_served)
{
    buffer_printf(policy,
                  "default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; img-src data:; "
                  "base-uri 'none'; form-action 'none'%s",
                  nonce, nonce, is_served ? "; connect-src 'self'; frame-ancestors 'none'" : "");
}

/* Modules import each other by bare names, which this maps to their texts. So they need no
 * bundling, and no request. */
static void append_import_map(struct buffer *html, const char *nonce)
{
    const char *separator = "";
    buffer_printf(html, "<script type=\"importmap\" nonce=\"%s\">{\"imports\":{", nonce);
    for (const char *name = page_files; *name; name = after(after(name))) {
        if (!ends_with(name, ".js"))
            continue;
        buffer_printf(html, "%s\n\"explore/%s\":\"data:text/javascript;base64,", separator, name);
        append_base64(html, after(name), strlen(after(name)));
        buffer_append_char(html, '"');
        separator = ",";
    }
    buffer_append_text(html, "}}</script>\n");
}

bool append_page(struct buffer *html, const char *nonce, const struct buffer *data)
{
    const char *frame = text_of("index.html"), *mark = strstr(frame, MARK);
    if (!mark)
        return fail("the page was built without its index.html");
    buffer_append(html, frame, (size_t)(mark - frame));
    if (data) {
        buffer_append_text(html, "<meta http-equiv=\"Content-Security-Policy\" content=\"");
        append_page_policy(html, nonce, false);
        buffer_append_text(html, "\">\n");
    }
    buffer_printf(html, "<style nonce=\"%s\">\n%s</style>\n", nonce, text_of("style.css"));
    append_import_map(html, nonce);
    if (data) {
        buffer_append_text(html, "<script type=\"application/gzip\" id=\"data\">");
        append_base64(html, data->bytes, data->size);
        buffer_append_text(html, "</script>\n");
    }
    buffer_printf(html,
                  "<script type=\"module\" nonce=\"%s\">import \"explore/main.js\"</script>%s",
                  nonce, mark + strlen(MARK));
    return !html->failed;
}
