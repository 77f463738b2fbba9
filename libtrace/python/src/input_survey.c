/* _core.survey reads an input through, which verifies it, and describes each run or table in a
 * dict. tsb.runs is made of those, and tsb.read chooses its columns from them. */
#include "extension.h"

#include "read_plan.h"

#include <math.h>

enum { RECENT_ACTIONS = 1 << 12, ITEMS_BETWEEN_SIGNALS = 256 };

struct survey {
    const char *name;
    tsb_reader *reader;
    tsb_item item;
    PyObject *parts;

    /* Of the current run or table. */
    uint64_t rows;
    PyObject *thresholds, *solutions, *path;
    PyObject *unnamed;               /* a set of the actions that were met without a name */
    uint32_t recent[RECENT_ACTIONS]; /* some of those, each plus one, at its own remainder */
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

static PyObject *pairs_of(tsb_fields fields)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < fields.count; i++)
        append(&list, Py_BuildValue("NN", decode_text(fields.items[i].name),
                                    decode_text(fields.items[i].value)));
    return list;
}

static PyObject *list_of(tsb_names names)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < names.count; i++)
        append(&list, decode_text(names.items[i]));
    return list;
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
    return list;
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

/* What tsb.runs gives as it is. */
static PyObject *facts_of(const struct survey *survey)
{
    const tsb_run *run = survey->item.run;
    const tsb_result *result = survey->item.result;
    /* clang-format off */
    return Py_BuildValue(
        "{sN sN sN sN sN ss sK ss sN sN sN sK sK sK sN sN sI sN sN sO sO}",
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
        "solutions", survey->solutions);
    /* clang-format on */
}

static PyObject *describe_run(const struct survey *survey)
{
    const tsb_run *run = survey->item.run;
    /* clang-format off */
    return Py_BuildValue(
        "{sN sN sN sN sN sN sN sN sO sO sK}",
        "facts", facts_of(survey),
        "settings", pairs_of(run->settings),
        "problem_fields", pairs_of(run->problem.fields),
        "commands", decode_text(survey->item.commands),
        "columns", columns_of(&survey->item),
        "has_time", PyBool_FromLong(run->columns & TSB_TIME),
        "totals_only", PyBool_FromLong(run->totals_only),
        "actions", list_of(run->actions),
        "unnamed_actions", survey->unnamed,
        "path", survey->path,
        "events", (unsigned long long)survey->rows);
    /* clang-format on */
}

/* ---- Reading ---- */

static void forget_run(struct survey *survey)
{
    Py_CLEAR(survey->thresholds);
    Py_CLEAR(survey->solutions);
    Py_CLEAR(survey->path);
    Py_CLEAR(survey->unnamed);
}

static bool begin_run(struct survey *survey)
{
    if (survey->unnamed && PySet_GET_SIZE(survey->unnamed))
        memset(survey->recent, 0, sizeof survey->recent);
    forget_run(survey);
    survey->rows = 0;
    return (survey->thresholds = PyList_New(0)) && (survey->solutions = PyList_New(0)) &&
           (survey->path = PyList_New(0)) && (survey->unnamed = PySet_New(NULL));
}

/* The position, from `first` on, of an action that may not have been seen, or else the count. */
static size_t find_new_action(const struct survey *survey, size_t first)
{
    const tsb_batch *batch = survey->item.batch;
    const uint32_t *actions = batch->action, named = (uint32_t)survey->item.run->actions.count;
    uint32_t any_unnamed = 0;
    for (size_t i = 0; actions && !first && i < batch->count; i++)
        any_unnamed |= actions[i] + 1 > named; /* TSB_NO_ACTION wraps to 0 */
    for (size_t i = first; (any_unnamed || first) && i < batch->count; i++)
        if (actions[i] + 1 > named && survey->recent[actions[i] % RECENT_ACTIONS] != actions[i] + 1)
            return i;
    return batch->count;
}

static bool note_actions(struct survey *survey)
{
    const tsb_batch *batch = survey->item.batch;
    for (size_t i = 0; (i = find_new_action(survey, i)) < batch->count; i++) {
        PyObject *number = PyLong_FromUnsignedLong(batch->action[i]);
        bool ok = number && PySet_Add(survey->unnamed, number) == 0;
        Py_XDECREF(number);
        if (!ok)
            return false;
        survey->recent[batch->action[i] % RECENT_ACTIONS] = batch->action[i] + 1;
    }
    return true;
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
    case TSB_ITEM_EVENTS:
        return note_actions(survey);
    case TSB_ITEM_SOLUTION:
        return note_solution(survey, item->solution);
    case TSB_ITEM_RESULT:
        return append(&survey->parts, describe_run(survey));
    case TSB_ITEM_TABLE:
        return append(&survey->parts, Py_BuildValue("{sN}", "columns", columns_of(item)));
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
        if (item->type == TSB_ITEM_EVENTS) {
            survey->rows += item->batch->count;
            if (find_new_action(survey, 0) < item->batch->count)
                break;
        } else if (item->type != TSB_ITEM_ROW && item->type != TSB_ITEM_BLOCK) {
            break;
        }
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
    int is_path, actions, all_events, paths;
    const char *content;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "(spy#)ppp", &input.name, &is_path, &content, &size, &actions,
                          &all_events, &paths))
        return NULL;
    input.path = is_path ? content : NULL;
    input.bytes = content;
    input.size = (size_t)size;
    FILE *file = open_input(&input, &input.stamp);
    if (!file)
        return PyErr_SetFromErrnoWithFilename(PyExc_OSError, input.name);

    struct survey survey = {input.name, tsb_reader_new(file), .parts = PyList_New(0)};
    PyObject *result = NULL;
    uint64_t table_rows = 0;
    if (survey.reader && survey.parts) {
        tsb_reader_select(survey.reader, TSB_BLOCKS | TSB_ANY_ORDER | (actions ? TSB_ACTION : 0) |
                                             (all_events ? TSB_ALL_EVENTS | TSB_OUTCOME : 0) |
                                             (paths ? TSB_PATHS : 0));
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
