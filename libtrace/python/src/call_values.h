/* Turns the arguments of a recording call into the recorder's values. All are checked before any is
 * passed on, so that a call which raises records nothing. */
#ifndef PYTHON_CALL_VALUES_H
#define PYTHON_CALL_VALUES_H

#include "extension.h"

/* The keywords that have a meaning. The first four may also be given by position. */
enum { KEY_STATE, KEY_PARENT, KEY_G, KEY_H, KEY_OUTCOME, KEY_ACTION, KEY_TIME, KEY_OWN };
enum { MOST_KEYS = KEY_OWN + TSB_MAX_EXTRAS };

/* The keywords that one recorder has met, and its columns of those names. */
struct keywords {
    tsb_recorder *recorder;
    size_t count;
    PyObject *names[MOST_KEYS];
    int columns[MOST_KEYS];
};

struct call_values {
    PyObject *state, *parent; /* borrowed; NULL unless they are parameters, and were given */
    double g, h;              /* likewise NaN */
    tsb_outcome outcome;      /* TSB_OUTCOME_COUNT if there is none */

    size_t count;
    struct call_value {
        int column;
        tsb_type type;
        tsb_value value;
        PyObject *owner; /* of its text, or NULL */
    } values[MOST_KEYS];
    size_t own_text_bytes, spelled_bytes;
    char spelled[1024];
};

/* The keywords must be cleared even if this fails. */
bool start_keywords(struct keywords *keywords, tsb_recorder *recorder);
void clear_keywords(struct keywords *keywords);

/* Takes the arguments of a METH_FASTCALL method. The first `parameters` keys are its parameters, of
 * which the state is required, and other keywords are columns. Release the values even on failure.
 */
bool take_call(struct call_values *call, struct keywords *keywords, int parameters,
               PyObject *const *arguments, Py_ssize_t count, PyObject *names);

/* The str of an integer or a short tuple of them, which lasts as long as the call. Else NULL. */
const char *quick_text(struct call_values *call, PyObject *object);

/* Adds the text of the call's state to its values. `text` is its quick_text. */
bool name_state(struct call_values *call, const struct keywords *keywords, const char *text);

/* Gives them, and the outcome, to the node that is `up` levels above the current one. */
void send_values(const struct call_values *call, tsb_recorder *recorder, uint32_t up);

void release_values(struct call_values *call);

/* NaN for None. */
bool take_real(PyObject *object, const char *name, double *real);

/* The UTF-8 of a str, which owns it. NULL if the format cannot hold it. */
const char *take_text(PyObject *text, const char *name, size_t *size);

#endif
