/* What a stream says about its problems, runs and tables, as rows of subject, field, value. */
#ifndef EXPORT_METADATA_H
#define EXPORT_METADATA_H

#include "export/table_rows.h"

MUST_CHECK bool metadata_begin(struct table_printer *tables);
/* Takes every item of the input in turn. */
MUST_CHECK bool metadata_add(struct table_printer *tables, const tsb_item *item);

#endif
