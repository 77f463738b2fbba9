#include "call_values.h"

#include <math.h>

/* ---- Keywords ---- */

static bool add_keyword(struct keywords *keywords, const char *name, int column)
{
    keywords->columns[keywords->count] = column;
    return (keywords->names[keywords->count] = PyUnicode_InternFromString(name)) &&
           ++keywords->count;
}

bool start_keywords(struct keywords *keywords, tsb_recorder *recorder)
{
    static const char *const names[KEY_OWN] = {"state",   "parent", "g",   "h",
                                               "outcome", "action", "time"};
    keywords->recorder = recorder;
    for (size_t key = 0; key < KEY_OWN; key++)
        if (!add_keyword(keywords, names[key], tsb_recorder_column(recorder, names[key])))
            return false;
    return true;
}

void clear_keywords(struct keywords *keywords)
{
    while (keywords->count)
        Py_DECREF(keywords->names[--keywords->count]);
}

static const char *name_of(const struct keywords *keywords, int key)
{
    return PyUnicode_AsUTF8(keywords->names[key]);
}

/* -1 on failure. Keywords in source code are interned, so their address nearly always finds them.
 */
static int find_key(struct keywords *keywords, PyObject *name)
{
    for (size_t key = 0; key < keywords->count; key++)
        if (keywords->names[key] == name)
            return (int)key;
    const char *text = take_text(name, "a column's name", &(size_t){0});
    for (size_t key = 0; text && key < keywords->count; key++)
        if (PyUnicode_Compare(keywords->names[key], name) == 0)
            return (int)key;
    const int column = text ? tsb_recorder_column(keywords->recorder, text) : -1;
    if (column >= 0)
        return add_keyword(keywords, text, column) ? (int)keywords->count - 1 : -1;
    if (text)
        PyErr_Format(PyExc_ValueError, "'%U' cannot be a column: %s", name,
                     keywords->count == MOST_KEYS ? "there are already 64 of your own"
                                                  : "the name is taken, so choose another");
    return -1;
}

/* ---- Single values ---- */

static bool is_real(PyObject *object)
{
    const PyNumberMethods *number = Py_TYPE(object)->tp_as_number;
    return number && (number->nb_float || number->nb_index) && !PyComplex_Check(object) &&
           !PyUnicode_Check(object);
}

bool take_real(PyObject *object, const char *name, double *real)
{
    if (object == Py_None)
        *real = NAN;
    else if (PyLong_CheckExact(object))
        *real = PyLong_AsDouble(object);
    else if (PyFloat_CheckExact(object) || is_real(object))
        *real = PyFloat_AsDouble(object);
    else
        return PyErr_Format(PyExc_TypeError, "%s must be a number or None, not %s", name,
                            Py_TYPE(object)->tp_name);
    if (*real != -1 || !PyErr_Occurred())
        return true;
    if (PyErr_ExceptionMatches(PyExc_OverflowError))
        PyErr_Format(PyExc_ValueError, "%s is too large for a float", name);
    return false;
}

const char *take_text(PyObject *text, const char *name, size_t *size)
{
    Py_ssize_t length;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    if (!bytes || ((*size = strlen(bytes)) == (size_t)length && *size <= TSB_MAX_STATE))
        return bytes;
    if (*size > TSB_MAX_STATE)
        PyErr_Format(PyExc_ValueError, "%s is over the limit of %u bytes", name, TSB_MAX_STATE);
    else
        PyErr_Format(PyExc_ValueError, "%s holds a null character", name);
    return NULL;
}

static bool take_outcome(PyObject *name, tsb_outcome *outcome)
{
    for (*outcome = 0; PyUnicode_Check(name) && tsb_is_visit(*outcome); ++*outcome)
        if (PyUnicode_CompareWithASCIIString(name, tsb_outcome_name(*outcome)) == 0)
            return true;
    *outcome = TSB_OUTCOME_COUNT;
    return name == Py_None ||
           PyErr_Format(
               PyUnicode_Check(name) ? PyExc_ValueError : PyExc_TypeError,
               "outcome must be 'expanded', 'cutoff', 'leaf', 'duplicate' or 'goal', not %R", name);
}

/* ---- Integers and tuples of them, as str() spells them but in a fraction of its time ---- */

enum { LONGEST_STEP = sizeof "-9223372036854775808, " };

static char *spell_integer(char *out, long long integer)
{
    unsigned long long size =
        integer < 0 ? -(unsigned long long)integer : (unsigned long long)integer;
    *out = '-';
    out += integer < 0;
    for (unsigned long long rest = size; rest >= 10; rest /= 10)
        out++;
    char *digit = out;
    do
        *digit-- = (char)('0' + size % 10);
    while (size /= 10);
    return out + 1;
}

/* Returns where the text ends, which leaves room for two more bytes. NULL for any other object, or
 * if it is too long. */
static char *spell(char *out, const char *end, PyObject *object) /* NOLINT(misc-no-recursion) */
{
    if (end - out < LONGEST_STEP)
        return NULL;
    if (PyLong_CheckExact(object)) {
        int overflow;
        long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        return overflow ? NULL : spell_integer(out, integer);
    }
    if (!PyTuple_CheckExact(object))
        return NULL;
    const Py_ssize_t count = PyTuple_GET_SIZE(object);
    *out++ = '(';
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!(out = spell(out, end, PyTuple_GET_ITEM(object, i))))
            return NULL;
        out[0] = ',';
        out[1] = ' ';
        out += i + 1 < count ? 2 : count == 1;
    }
    *out++ = ')';
    return end - out < 2 ? NULL : out;
}

/* ---- Columns ---- */

/* Takes the reference to `text`, which is NULL after a failure. */
static bool hold_text(struct call_value *value, PyObject *text, const char *name, size_t *size)
{
    value->type = TSB_TEXT;
    return (value->owner = text) && (value->value.text = take_text(text, name, size));
}

/* As repr, but a frozenset, alone or in tuples, lists its members in order. Python's own order
 * differs between equal sets, and between processes. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static PyObject *ordered_repr(PyObject *object)
{
    const bool is_set = PyFrozenSet_CheckExact(object) && PySet_GET_SIZE(object) > 0;
    if (!is_set && !PyTuple_CheckExact(object))
        return PyObject_Repr(object);
    if (Py_EnterRecursiveCall(" in a state"))
        return NULL;
    PyObject *parts = PySequence_List(object), *text = NULL;
    for (Py_ssize_t i = 0; parts && i < PyList_GET_SIZE(parts); i++) {
        PyObject *part = ordered_repr(PyList_GET_ITEM(parts, i));
        if (!part || PyList_SetItem(parts, i, part) < 0)
            Py_CLEAR(parts);
    }
    Py_LeaveRecursiveCall();
    PyObject *comma =
        parts && !(is_set && PyList_Sort(parts) < 0) ? PyUnicode_FromString(", ") : NULL;
    PyObject *joined = comma ? PyUnicode_Join(comma, parts) : NULL;
    if (joined)
        text = PyUnicode_FromFormat(is_set                        ? "frozenset({%U})"
                                    : PyList_GET_SIZE(parts) == 1 ? "(%U,)"
                                                                  : "(%U)",
                                    joined);
    Py_XDECREF(joined);
    Py_XDECREF(comma);
    Py_XDECREF(parts);
    return text;
}

static PyObject *text_of(PyObject *object)
{
    return PyFrozenSet_CheckExact(object) || PyTuple_CheckExact(object) ? ordered_repr(object)
                                                                        : PyObject_Str(object);
}

const char *quick_text(struct call_values *call, PyObject *object)
{
    char *start = call->spelled + call->spelled_bytes;
    char *end = spell(start, call->spelled + sizeof call->spelled, object);
    if (!end)
        return NULL;
    *end++ = '\0';
    call->spelled_bytes = (size_t)(end - call->spelled);
    return start;
}

static bool take_as_text(struct call_values *call, struct call_value *value, PyObject *object,
                         const char *name)
{
    value->type = TSB_TEXT;
    return (value->value.text = quick_text(call, object)) ||
           hold_text(value, text_of(object), name, &(size_t){0});
}

/* One beyond 64 bits, such as half of all Zobrist hashes, stays exact as text. */
static bool take_integer(struct call_value *value, PyObject *object, const char *name, size_t *size)
{
    int overflow;
    value->type = TSB_INTEGER;
    value->value.integer = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow)
        return hold_text(value, PyNumber_ToBase(object, 10), name, size);
    return value->value.integer != -1 || !PyErr_Occurred();
}

static bool take_own(struct call_values *call, struct call_value *value, PyObject *object,
                     const char *name)
{
    size_t size = 0;
    bool ok;
    if (PyUnicode_Check(object)) {
        Py_INCREF(object);
        ok = hold_text(value, object, name, &size);
    } else if (PyIndex_Check(object)) {
        ok = take_integer(value, object, name, &size);
    } else {
        ok = is_real(object)
                 ? take_real(object, name, &value->value.real)
                 : PyErr_Format(PyExc_TypeError, "%s must be a number, a str or None, not %s", name,
                                Py_TYPE(object)->tp_name) != NULL;
    }
    return ok && ((call->own_text_bytes += size) <= TSB_MAX_STATE ||
                  PyErr_Format(PyExc_ValueError, "a node's texts are over the limit of %u bytes",
                               TSB_MAX_STATE));
}

static bool take_column(struct call_values *call, const struct keywords *keywords, int key,
                        PyObject *object)
{
    const char *name = name_of(keywords, key);
    struct call_value *value = &call->values[call->count++];
    *value =
        (struct call_value){keywords->columns[key], TSB_REAL, .value.missing = object == Py_None};
    if (value->value.missing)
        return true;
    if (key == KEY_STATE || key == KEY_ACTION)
        return take_as_text(call, value, object, name);
    return key < KEY_OWN ? take_real(object, name, &value->value.real)
                         : take_own(call, value, object, name);
}

/* ---- Calls ---- */

static bool take_argument(struct call_values *call, const struct keywords *keywords, int parameters,
                          int key, PyObject *object)
{
    if (key == KEY_OUTCOME)
        return take_outcome(object, &call->outcome);
    if (key >= parameters)
        return key == KEY_PARENT
                   ? PyErr_Format(PyExc_TypeError, "this call takes no parent") != NULL
                   : take_column(call, keywords, key, object);
    if (key == KEY_G || key == KEY_H)
        return take_real(object, key == KEY_G ? "g" : "h", key == KEY_G ? &call->g : &call->h);
    *(key == KEY_STATE ? &call->state : &call->parent) = object == Py_None ? NULL : object;
    return true;
}

bool take_call(struct call_values *call, struct keywords *keywords, int parameters,
               PyObject *const *arguments, Py_ssize_t count, PyObject *names)
{
    const Py_ssize_t named = names ? PyTuple_GET_SIZE(names) : 0;
    call->state = call->parent = NULL;
    call->g = call->h = NAN;
    call->outcome = TSB_OUTCOME_COUNT;
    call->count = call->own_text_bytes = call->spelled_bytes = 0;
    if (count > parameters)
        return PyErr_Format(PyExc_TypeError,
                            "this call takes at most %d positional arguments; "
                            "give columns by name",
                            parameters);
    bool is_given[MOST_KEYS] = {false};
    for (Py_ssize_t i = 0; i < count + named; i++) {
        int key = i < count ? (int)i : find_key(keywords, PyTuple_GET_ITEM(names, i - count));
        if (key >= 0 && is_given[key])
            return PyErr_Format(PyExc_TypeError, "%U was given twice", keywords->names[key]);
        if (key < 0 || !take_argument(call, keywords, parameters, key, arguments[i]))
            return false;
        is_given[key] = true;
    }
    return !parameters || call->state ||
           PyErr_Format(PyExc_TypeError, "this call needs a state: anything hashable but None");
}

bool name_state(struct call_values *call, const struct keywords *keywords, const char *text)
{
    struct call_value *value = &call->values[call->count++];
    *value = (struct call_value){keywords->columns[KEY_STATE], TSB_TEXT, .value.text = text};
    return text || hold_text(value, text_of(call->state), "state", &(size_t){0});
}

void send_values(const struct call_values *call, tsb_recorder *recorder, uint32_t up)
{
    for (const struct call_value *at = call->values; at < call->values + call->count; at++)
        tsb_recorder_set(recorder, up, at->column, at->type, at->value);
    if (call->outcome != TSB_OUTCOME_COUNT)
        tsb_recorder_mark(recorder, up, call->outcome);
}

void release_values(struct call_values *call)
{
    while (call->count)
        Py_XDECREF(call->values[--call->count].owner);
}
