/* The readers, one for each syntax. Each reads to the end, or until the tool is interrupted,
 * and leaves its last run open. A failure names its place. */
#ifndef IMPORT_LOG_FORMAT_H
#define IMPORT_LOG_FORMAT_H

#include "import/import.h"
#include "import/run_builder.h"

typedef bool log_reader(struct source *source, const struct import_settings *settings,
                        struct builder *builder);

log_reader read_delimited, read_json, read_yaml, read_vbc, read_bak;

bool is_bak_type(const char *word);

/* The reader for the format asked for, or shown by the content. NULL on failure. */
MUST_CHECK log_reader *choose_reader(struct source *source, enum import_format format);

#endif
