/* What the figures that compare methods share. Their data is a `struct experiment`. */
#ifndef PLOT_EXPERIMENT_READER_H
#define PLOT_EXPERIMENT_READER_H

#include "figure/experiment.h"
#include "plot/figure.h"

enum { COMPARISON_OPTIONS = PAGE_OPTIONS | TAKES_WHERE | TAKES_Y | TAKES_GROUP | TAKES_INSTANCE };

extern const struct row_reader experiment_reader;

/* Whether the runs are too many for a bar each, and no figure of their means is called for. */
bool has_many_instances(const struct experiment *experiment);

/* Says which runs the figure leaves out, or treats in a way that the reader would not expect. Fails
 * if there is no run or, when `needs_solved`, no solved one. */
MUST_CHECK bool explain_experiment(struct page *page, const struct experiment *experiment,
                                   bool needs_solved);

/* An axis that holds the solved runs' efforts, not yet padded. It is logarithmic unless the user
 * asked otherwise, or an effort is negative. Fails if the two conflict. */
MUST_CHECK bool effort_axis(const struct experiment *experiment, enum scale asked,
                            struct axis *axis);

#endif
