/* A plan's rows through Arrow's C stream interface. The consumer may call and release what it is
 * given on any thread, without the GIL, and even after Python has ended. */
#ifndef PYTHON_ARROW_EXPORT_H
#define PYTHON_ARROW_EXPORT_H

#include "arrow_abi.h"
#include "read_plan.h"

/* Each fills `out`, which holds a reference to the plan until it is released. False when out of
 * memory. A stream opens its inputs only when it is first asked for rows. */
bool export_schema(struct read_plan *plan, struct ArrowSchema *out);
bool export_stream(struct read_plan *plan, struct ArrowArrayStream *out);

#endif
