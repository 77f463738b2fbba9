/* For ts-view, until it includes the header itself. */
#include "figure/forest.h"
