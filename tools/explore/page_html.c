#include "explore/page_html.h"

#include "base/error.h"

#include <stdint.h>
#include <string.h>

/* Only a linter compiles this without the Makefile's rule. */
#ifndef PAGE_SCRIPT
#define PAGE_SCRIPT ""
#endif

#define TEXT_OF_FILE(name, path) ".globl " name "\n" name ":\n.incbin \"" path "\"\n.byte 0\n"

extern const char page_frame[], page_style[], page_script[];
/* clang-format off */
__asm__(".pushsection .rodata\n"
        TEXT_OF_FILE("page_frame", "tools/explore/page/index.html")
        TEXT_OF_FILE("page_style", "tools/explore/page/style.css")
        TEXT_OF_FILE("page_script", PAGE_SCRIPT)
        ".popsection");
/* clang-format on */

#define MARK "<!--PAGE-->"

static void append_base64(struct buffer *text, const void *bytes, size_t size)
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

void append_page_policy(struct buffer *policy, const char *nonce, bool is_served)
{
    buffer_printf(policy,
                  "default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; img-src data:; "
                  "base-uri 'none'; form-action 'none'%s",
                  nonce, nonce, is_served ? "; connect-src 'self'; frame-ancestors 'none'" : "");
}

bool append_page(struct buffer *html, const char *nonce, const struct buffer *data)
{
    const char *mark = strstr(page_frame, MARK);
    if (!mark)
        return fail("the page was built without its mark");
    buffer_append(html, page_frame, (size_t)(mark - page_frame));
    if (data) {
        buffer_append_text(html, "<meta http-equiv=\"Content-Security-Policy\" content=\"");
        append_page_policy(html, nonce, false);
        buffer_append_text(html, "\">\n");
    }
    buffer_printf(html, "<style nonce=\"%s\">\n%s</style>\n", nonce, page_style);
    if (data) {
        buffer_append_text(html, "<script type=\"application/gzip\" id=\"data\">");
        append_base64(html, data->bytes, data->size);
        buffer_append_text(html, "</script>\n");
    }
    buffer_printf(html, "<script type=\"module\" nonce=\"%s\">\n%s</script>%s", nonce, page_script,
                  mark + strlen(MARK));
    return !html->failed;
}
