/* The ways to search a board. Each sets the engines and the states of `tiles`. */
#ifndef DOMAINS_TILES_RULES_H
#define DOMAINS_TILES_RULES_H

#include "domains/tiles/puzzle.h"

extern const struct domain tiles_domain;

/* Packed boards, under puzzle.cost and, if there are any, the conflicts. */
void use_packed_rules(struct tiles *tiles, const struct board *start);

/* Under the pattern databases. */
void use_pattern_rules(struct tiles *tiles, const struct board *start);

#endif
