/* Finds each event's parent and depth, from whichever of ids, numbers and depths a log gives. */
#ifndef IMPORT_PARENT_LINKS_H
#define IMPORT_PARENT_LINKS_H

#include "base/dictionary.h"
#include "convert/steps.h"

#define NO_DEPTH UINT32_MAX

enum link {
    LINK_BY_DEPTH,  /* the parent is the latest visit one level up */
    LINK_BY_NUMBER, /* it is visit number `parent` */
    LINK_BY_ID,     /* it is the latest visit to `parent_id`; an unknown id needs a depth */
    LINK_BY_QUEUE   /* the same, but an unknown id stands for the node's last parent, if any */
};

/* How a log places an event in the tree. */
struct place {
    enum link link;
    uint32_t depth;             /* or NO_DEPTH */
    uint64_t parent;            /* or TSB_NO_VISIT */
    const char *id, *parent_id; /* or NULL */
};

/* What is known of an id. Places are among the visits, or NO_STEP. */
struct node {
    size_t latest_visit, up;
    uint32_t depth;
    bool is_start; /* its next visit is a root, whatever the log says */
};

/* Start from {0}, with `tip` set to NO_STEP. */
struct lineage {
    struct dictionary ids;
    struct node *nodes;
    size_t node_capacity;
    /* While each visit's id is one more than the last, it says where the visit is. */
    uint64_t first_id;
    size_t counted;
    size_t tip;          /* the end of the current path */
    bool needs_history;  /* visits off that path may yet be parents */
    uint64_t orphans;    /* events that have a depth, but whose parent's id is unknown */
    bool skipped_levels; /* bare depths rose by more than one */
    bool backtracked;    /* they fell */
    uint32_t depth;      /* the latest of them */
};

/* Whether bare depths cannot be, or hardly are, those of a depth-first search. */
bool lineage_is_doubtful(const struct lineage *lineage, uint64_t visits);

/* Sets the step's depth, parent and up. */
MUST_CHECK bool lineage_link(struct lineage *lineage, const struct steps *visits,
                             const struct place *place, struct step *step);

/* Whether the id, which may be NULL, has been seen. */
bool lineage_find(const struct lineage *lineage, const struct steps *visits, const char *id,
                  struct node *node);
/* Where its latest visit is, or NO_STEP. */
size_t lineage_visit_of(const struct lineage *lineage, const struct steps *visits, const char *id);

/* Gives the id to a step, which if it is a visit is the last of `visits`. */
MUST_CHECK bool lineage_name(struct lineage *lineage, const struct steps *visits, const char *id,
                             const struct step *step);
MUST_CHECK bool lineage_start_at(struct lineage *lineage, const struct steps *visits,
                                 const char *id);

void lineage_free(struct lineage *lineage);

#endif
