/* What a stream says about its problems, runs and tables, as rows of subject, field, value. */
#ifndef CONVERT_VIEW_METADATA_H
#define CONVERT_VIEW_METADATA_H

#include "convert/view/sheet.h"

MUST_CHECK bool metadata_begin(struct sheet *sheet);
/* Takes every item of the input in turn. */
MUST_CHECK bool metadata_add(struct sheet *sheet, const tsb_item *item);

#endif
