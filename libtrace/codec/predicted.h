/* The predicted encoding, for large blocks of any events.
 *
 * Most columns hold small whole numbers, which are taken as 32-bit words. A word is stored less a
 * prediction: a word of the same event, or of a related one such as its parent. So g is its depth,
 * or alpha is minus its parent's, and what is left takes a bit or two. The encoder tries each way
 * on a sample. States and real costs are stored as changes to their parents'. Any other column is
 * as in a plain block.
 */
#ifndef TSB_CODEC_PREDICTED_H
#define TSB_CODEC_PREDICTED_H

#include "codec/plain.h"

/* The event that predicts another. Where there is none in the block, the one just before stands in
 * for a relative, and the block's first event is predicted as 0. */
enum source {
    FROM_NOTHING,
    FROM_SAME_EVENT,
    FROM_ABOVE,  /* the latest that is one level up: in depth-first order, the parent */
    FROM_BESIDE, /* the latest at the same depth */
    FROM_PARENT, /* as stored */
    SOURCE_COUNT,
    FIRST_RELATIVE = FROM_ABOVE
};

struct prediction {
    enum source source;
    size_t column; /* an earlier one, or in a relative also the column itself */
    bool negated;
};

enum column_form { FORM_PLAIN, FORM_WORDS, FORM_CHANGES };

/* Only states and reals can take FORM_CHANGES. */
static inline bool may_hold_changes(const struct extra_types *extras, size_t column)
{
    return column < COLUMN_EXTRAS ? column >= COLUMN_G && column != COLUMN_ACTION
                                  : extra_type(extras, column - COLUMN_EXTRAS) == TSB_REAL;
}

/* Which of a column's values are missing: none, those that its own flags mark, or the same as in an
 * earlier column, whose number is added to MISSING_AS_COLUMN. */
enum { NONE_MISSING, OWN_MISSING, MISSING_AS_COLUMN };

/* A block's columns as words. Start from {0}. */
struct word_columns {
    size_t count;
    uint32_t *words[MOST_COLUMNS];        /* 0 where missing; NULL if a column is not held so */
    const uint8_t *missing[MOST_COLUMNS]; /* 1 or 0; NULL if no value is */
    const uint8_t *outcomes;              /* NULL if all are visits */
    const uint16_t *relatives[SOURCE_COUNT];
    bool lacked_memory; /* for some relatives */
    struct bytes word_memory[MOST_COLUMNS], missing_memory[MOST_COLUMNS];
    struct bytes relative_memory[SOURCE_COUNT], visit_positions, residues, body;
};

void tsb_word_columns_begin(struct word_columns *columns, size_t count);

/* For each event, the position of that relative. It needs the words of the depth or the parent.
 * When out of memory it sets `lacked_memory`, and returns NULL. */
const uint16_t *tsb_find_relatives(struct word_columns *columns, enum source source);

void tsb_word_columns_free(struct word_columns *columns);

/* The way of storing a column that a sample shows to be the shortest. */
struct word_choice {
    struct prediction prediction;
    bool as_differences;
};
struct word_choice tsb_choose_prediction(struct word_columns *columns, size_t column, bool is_text);

/* Whether a sample shows that the reals are best stored as steps from those relatives. */
bool tsb_prefers_steps(const double *reals, const uint16_t *relatives, size_t count);

/* These take the same as tsb_put_plain and tsb_get_plain. */
void tsb_put_predicted(struct bytes *out, struct series_space *space, struct word_columns *columns,
                       const struct block_header *header, const struct event_store *store);
bool tsb_get_predicted(struct cursor *cursor, struct series_space *space,
                       struct word_columns *columns, const struct block_header *header,
                       struct event_store *store, struct bytes texts[MOST_COLUMNS]);

#endif
