/* What a format of logs provides. A new format is a file in formats/ that defines one of these,
 * and a line in formats.def. Its reader gives events to the run builder, either directly or by way
 * of log_records.h (records with named fields) or solver_tree.h (branch and bound). */
#ifndef IMPORT_LOG_FORMAT_H
#define IMPORT_LOG_FORMAT_H

#include "import/import.h"
#include "import/run_builder.h"

#include <string.h>

struct log_format {
    /* Whether a log that begins so is in this format. The sample has a few thousand bytes at most,
     * and no white space before them. Optional. */
    bool (*recognises)(const char *sample);
    /* The same for a binary format, from the first bytes as they are. */
    bool (*recognises_bytes)(const char *bytes, size_t size);
    /* Reads to the end, or until the tool is interrupted, and leaves its last run open. A failure
     * names its place. */
    bool (*read)(struct source *source, const char *sample, const struct import_settings *settings,
                 struct run_builder *builder);
    bool has_rows;        /* which --order post may apply to */
    bool names_objective; /* its solutions hold a variable for --minimize or --maximize */
};

#define FORMAT(name) extern const struct log_format name##_format;
#include "import/formats.def"
#undef FORMAT

/* Whether --from names that format. */
bool import_format_is(const struct import_settings *settings, const struct log_format *format);

/* The first word of the sample's next line, or the sample's end. */
static inline const char *next_sample_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, " \t\r\n");
}

#endif
