/* _core.survey reads an input through, which verifies it, and describes each run or table in a
 * tuple. tsb.runs is made of those, and tsb.read chooses its columns from them. */
#include "extension.h"

#include "read_plan.h"

#include <math.h>

enum { ITEMS_BETWEEN_SIGNALS = 256 };

struct survey {
    const char *name;
    tsb_reader *reader;
    tsb_item item;
    bool all_events;
    bool wants_details; /* those that only tsb.runs gives */
    PyObject *parts;

    /* Of the current run or table. */
    uint64_t rows;
    PyObject *thresholds, *solutions, *path;
};

/* ---- Python's values. Each gives a new reference. ---- */

static PyObject *text_or_none(const char *text)
{
    return text && *text ? decode_text(text) : Py_BuildValue("");
}

static PyObject *real_or_none(double real)
{
    return isnan(real) ? Py_BuildValue("") : PyFloat_FromDouble(real);
}

static PyObject *count_if(bool is_known, uint64_t count)
{
    return is_known ? PyLong_FromUnsignedLongLong(count) : Py_BuildValue("");
}

/* Takes the reference to `item`. After any failure, *list is NULL. */
static bool append(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
    return *list;
}

static PyObject *as_tuple(PyObject *list)
{
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static PyObject *pairs_of(tsb_fields fields)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < fields.count; i++)
        append(&list, Py_BuildValue("NN", decode_text(fields.items[i].name),
                                    decode_text(fields.items[i].value)));
    return list;
}

static PyObject *names_of(tsb_names names)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < names.count; i++)
        append(&list, decode_text(names.items[i]));
    return as_tuple(list);
}

static PyObject *columns_of(const tsb_item *item)
{
    const tsb_run *run = item->run;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < (run ? run->extras.count : item->table->column_count); i++) {
        tsb_column column = run ? (tsb_column){run->extras.items[i], tsb_extra_type(run, i)}
                                : item->table->columns[i];
        append(&list, Py_BuildValue("Ni", decode_text(column.name), (int)column.type));
    }
    return as_tuple(list);
}

static PyObject *path_of(const tsb_solution *solution)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && solution->path && i < solution->count; i++) {
        const tsb_waypoint *step = &solution->path[i];
        append(&list, Py_BuildValue("NNNN", count_if(step->action != TSB_NO_ACTION, step->action),
                                    real_or_none(step->g), real_or_none(step->h),
                                    text_or_none(step->state)));
    }
    return list;
}

/* For tsb.runs, which turns the lists of pairs into dicts, and names the path's actions. */
static PyObject *details_of(const struct survey *survey)
{
    const tsb_run *run = survey->item.run;
    const tsb_result *result = survey->item.result;
    /* clang-format off */
    return Py_BuildValue(
        "{sN sN sN sN sN ss sK ss sN sN sN sK sK sK sN sN sI sN sN sO sO sO sN sN sN}",
        "label", decode_text(run->label),
        "problem", text_or_none(run->problem.name),
        "domain", text_or_none(run->problem.domain),
        "algorithm", text_or_none(run->algorithm),
        "heuristic", text_or_none(run->heuristic),
        "search", tsb_search_name(run->search),
        "seed", (unsigned long long)run->seed,
        "outcome", tsb_ending_name(result->ending),
        "reason", text_or_none(result->reason),
        "cost", real_or_none(result->cost),
        "length", count_if(result->has_length, result->length),
        "iterations", (unsigned long long)result->iterations,
        "visits", (unsigned long long)result->visits,
        "expanded", (unsigned long long)result->expanded,
        "generated", count_if(result->has_generated, result->generated),
        "reexpanded", count_if(result->has_reexpanded, result->reexpanded),
        "max_depth", (unsigned)result->max_depth,
        "seconds", real_or_none(result->has_seconds ? result->seconds : (double)NAN),
        "filtered", PyBool_FromLong(run->filtered),
        "thresholds", survey->thresholds,
        "solutions", survey->solutions,
        "path", survey->path,
        "settings", pairs_of(run->settings),
        "problem_fields", pairs_of(run->problem.fields),
        "commands", decode_text(survey->item.commands));
    /* clang-format on */
}

/* The fields of Part, in _inputs.py. */
static PyObject *describe_run(const struct survey *survey)
{
    const tsb_run *run = survey->item.run;
    const char *tree = tsb_field_value(run->settings, "tree");
    return Py_BuildValue(
        "NNKNNNNN", columns_of(&survey->item), decode_text(run->label),
        (unsigned long long)(survey->all_events ? survey->rows : survey->item.result->visits),
        names_of(run->actions), PyBool_FromLong(run->columns & TSB_TIME),
        PyBool_FromLong(!tree || strcmp(tree, "unknown") != 0), PyBool_FromLong(run->totals_only),
        survey->wants_details ? details_of(survey) : Py_BuildValue(""));
}

/* ---- Reading ---- */

static void forget_run(struct survey *survey)
{
    Py_CLEAR(survey->thresholds);
    Py_CLEAR(survey->solutions);
    Py_CLEAR(survey->path);
}

static bool begin_run(struct survey *survey)
{
    forget_run(survey);
    survey->rows = 0;
    return (survey->thresholds = PyList_New(0)) && (survey->solutions = PyList_New(0)) &&
           (survey->path = PyList_New(0));
}

static bool note_solution(struct survey *survey, const tsb_solution *solution)
{
    Py_DECREF(survey->path);
    return (survey->path = path_of(solution)) &&
           append(&survey->solutions,
                  Py_BuildValue("{sN sN}", "visit",
                                count_if(solution->visit != TSB_NO_VISIT, solution->visit), "cost",
                                real_or_none(solution->cost)));
}

static bool note_item(struct survey *survey)
{
    const tsb_item *item = &survey->item;
    switch (item->type) {
    case TSB_ITEM_RUN:
        return begin_run(survey);
    case TSB_ITEM_ITERATION:
        return append(&survey->thresholds, real_or_none(item->iteration->threshold));
    case TSB_ITEM_SOLUTION:
        return note_solution(survey, item->solution);
    case TSB_ITEM_RESULT:
        return append(&survey->parts, describe_run(survey));
    case TSB_ITEM_TABLE:
        return append(&survey->parts, Py_BuildValue("(N)", columns_of(item)));
    case TSB_ITEM_PROBLEM:
        return raise_failure(TSB_ERR_USAGE, survey->name,
                             "it holds problems, not traces; search them with ts-solve");
    default:
        return true;
    }
}

/* Reads on while there is nothing to tell Python, but not for so long as to delay a Ctrl-C. */
static tsb_status read_quietly(struct survey *survey, uint64_t *table_rows)
{
    const tsb_item *item = &survey->item;
    for (int i = 0; i < ITEMS_BETWEEN_SIGNALS; i++) {
        tsb_status status = tsb_read(survey->reader, &survey->item);
        if (status != TSB_OK)
            return status;
        *table_rows += item->type == TSB_ITEM_ROW;
        if (item->type == TSB_ITEM_EVENTS)
            survey->rows += item->batch->count;
        else if (item->type != TSB_ITEM_ROW && item->type != TSB_ITEM_BLOCK)
            break;
    }
    return TSB_OK;
}

static bool read_through(struct survey *survey, uint64_t *table_rows)
{
    do {
        PyThreadState *thread = PyEval_SaveThread();
        tsb_status status = read_quietly(survey, table_rows);
        PyEval_RestoreThread(thread);
        if (status != TSB_OK)
            return raise_failure(status, survey->name, tsb_reader_error(survey->reader));
        if (PyErr_CheckSignals() < 0 || !note_item(survey))
            return false;
    } while (survey->item.type != TSB_ITEM_END);
    return true;
}

PyObject *survey_input(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct plan_input input = {0};
    int is_path, all_events, details;
    const char *content;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "(spy#)pp", &input.name, &is_path, &content, &size,
                          &all_events, &details))
        return NULL;
    input.path = is_path ? content : NULL;
    input.bytes = content;
    input.size = (size_t)size;
    FILE *file = open_input(&input, &input.stamp);
    if (!file)
        return PyErr_SetFromErrnoWithFilename(PyExc_OSError, input.name);

    struct survey survey = {input.name, tsb_reader_new(file), .all_events = all_events,
                            .wants_details = details, .parts = PyList_New(0)};
    PyObject *result = NULL;
    uint64_t table_rows = 0;
    if (survey.reader && survey.parts) {
        tsb_reader_select(survey.reader, TSB_BLOCKS | TSB_ANY_ORDER |
                                             (all_events ? TSB_ALL_EVENTS | TSB_OUTCOME : 0) |
                                             (details ? TSB_PATHS : 0));
        if (read_through(&survey, &table_rows))
            result =
                Py_BuildValue("y#OK", (const char *)&input.stamp, (Py_ssize_t)sizeof input.stamp,
                              survey.parts, (unsigned long long)table_rows);
    } else {
        PyErr_NoMemory();
    }
    forget_run(&survey);
    Py_XDECREF(survey.parts);
    tsb_reader_free(survey.reader);
    fclose(file);
    return result;
}
