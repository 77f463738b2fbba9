/* _core.Recorder, the base of tsb.Recorder, and tsb.Node. The library's recorder fails for good
 * when it is misused, and says so only later. So each call here first checks that it is in order,
 * and raises at once if not. */
#include "call_values.h"
#include "file_relay.h"
#include "state_ids.h"

#include <math.h>

enum run_stage { BETWEEN_RUNS, NO_NODES, RECORDED_BY_STATE, RECORDED_BY_ENTERING };

struct recorder_object {
    PyObject ob_base;
    bool is_idle;           /* it was given no file, so every call does nothing */
    tsb_recorder *recorder; /* NULL once closed */
    unsigned forks;
    /* Held through a call, since a state's own methods may let another thread run. */
    pthread_mutex_t mutex;
    bool has_raised; /* the recorder's failure */
    struct file_relay relay;
    struct keywords keywords;
    enum run_stage stage;

    struct state_ids ids;
    bool has_visits, has_latest; /* in this iteration */
    uint32_t latest;             /* the id of the latest event */
    tsb_outcome latest_kind;

    struct bytes entered; /* the serial number of each Node that is not yet left */
    uint64_t serial;
    pthread_t entering_thread;
};

struct node_object {
    PyObject ob_base;
    struct recorder_object *owner;
    size_t level;
    uint64_t serial;
};

/* ---- Beginning and ending a call ---- */

static unsigned forks; /* that led to this process */

static void count_fork(void)
{
    forks++;
}

static bool refuse(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

static bool is_open_here(const struct recorder_object *self)
{
    return self->recorder && self->forks == forks;
}

static bool lock(struct recorder_object *self)
{
    if (pthread_mutex_trylock(&self->mutex) == 0)
        return true;
    PyThreadState *thread = PyEval_SaveThread();
    const int error = pthread_mutex_lock(&self->mutex);
    PyEval_RestoreThread(thread);
    return !error || PyErr_Format(PyExc_RuntimeError, "the recorder was called from within one of "
                                                      "its own calls, as by __hash__ or __str__");
}

static PyObject *unlock(struct recorder_object *self, bool ok)
{
    pthread_mutex_unlock(&self->mutex);
    if (!ok)
        return NULL;
    Py_RETURN_NONE;
}

static bool check_output(struct recorder_object *self)
{
    const tsb_status status = tsb_recorder_status(self->recorder);
    bool ok;
    if (self->relay.has_failed)
        ok = raise_failure(TSB_ERR_IO, NULL,
                           "the trace is not whole, since a write to its file failed");
    else
        ok = (!self->relay.has_bytes || deliver_bytes(&self->relay)) &&
             (status == TSB_OK ||
              raise_failure(status, "cannot record", tsb_recorder_error(self->recorder)));
    self->has_raised |= !ok;
    return ok;
}

/* On success the caller holds the lock. */
static bool begin_call(struct recorder_object *self)
{
    if (self->forks != forks)
        return raise_failure(TSB_ERR_USAGE, NULL,
                             "this recorder was opened before a fork; open one in each process");
    return lock(self) &&
           ((self->recorder ? check_output(self) : refuse("the recorder is closed")) ||
            unlock(self, false));
}

static bool may_record(const struct recorder_object *self, enum run_stage way)
{
    return self->stage == way || self->stage <= NO_NODES ||
           refuse("a run is recorded with visit and queue, or with enter, but not in both ways");
}

/* ---- Recording by state ---- */

static bool find_parent(struct recorder_object *self, const struct call_values *call, uint64_t *id)
{
    struct found_state parent;
    *id = TSB_NO_ID;
    if (!call->parent)
        return true;
    if (!find_visited_state(&self->ids, call->parent, &parent))
        return false;
    if (parent.id != NOT_INDEXED && known_state(&self->ids, parent.id)->is_visited) {
        *id = parent.id;
        return true;
    }
    /* Many programs make the start its own parent. */
    const int is_root = PyObject_RichCompareBool(call->parent, call->state, Py_EQ);
    if (is_root == 0)
        PyErr_Format(PyExc_ValueError,
                     "the parent %.200R has not been visited%s; a root's parent is None",
                     call->parent, self->ids.iteration ? " in this iteration" : "");
    return is_root > 0;
}

static bool may_pop(struct recorder_object *self, PyObject *state, uint32_t id)
{
    return !self->has_visits || (id != NOT_INDEXED && known_state(&self->ids, id)->waiting) ||
           PyErr_Format(PyExc_ValueError, "%.200R is not waiting in the queue", state);
}

static bool may_mark(tsb_outcome kind, tsb_outcome outcome)
{
    return tsb_is_visit(kind) || outcome == TSB_GOAL || outcome == TSB_OUTCOME_COUNT ||
           refuse("a node that was not visited can be given no outcome but 'goal'");
}

static void note_event(struct recorder_object *self, uint32_t id, tsb_outcome kind)
{
    struct known_state *known = known_state(&self->ids, id);
    self->has_latest = true;
    self->latest = id;
    self->latest_kind = kind;
    if (tsb_is_visit(kind)) {
        self->has_visits = known->is_visited = true;
        note_visit(&self->ids, id);
        known->waiting -= known->waiting > 0;
    } else if (kind == TSB_QUEUED) {
        known->waiting += known->waiting < UINT32_MAX;
    }
}

/* The recorder visits a node that is found to be a goal as it is generated. */
static void note_outcome(struct recorder_object *self, tsb_outcome outcome)
{
    if (outcome == TSB_GOAL && self->has_latest && !tsb_is_visit(self->latest_kind))
        note_event(self, self->latest, TSB_GOAL);
}

typedef void event_function(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g,
                            double h);

/* Without a function, it is a pop. */
static bool add_event(struct recorder_object *self, struct call_values *call,
                      event_function *function, tsb_outcome kind)
{
    struct found_state found;
    uint64_t parent;
    if (!may_record(self, RECORDED_BY_STATE) || !may_mark(kind, call->outcome) ||
        !seek_state(&self->ids, call->state, &found))
        return false;
    /* This is free while the index comes from memory, though only a new state needs it. */
    const char *text = function ? quick_text(call, call->state) : NULL;
    if (!find_parent(self, call, &parent) || !find_state(&self->ids, &found) ||
        (!function && !may_pop(self, call->state, found.id)))
        return false;
    if (found.id == NOT_INDEXED &&
        !(name_state(call, &self->keywords, text) && add_state(&self->ids, &found)))
        return false;
    if (function)
        function(self->recorder, found.id, parent, call->g, call->h);
    else
        tsb_pop(self->recorder, found.id);
    send_values(call, self->recorder, 0);
    self->stage = RECORDED_BY_STATE;
    note_event(self, found.id, kind);
    note_outcome(self, call->outcome);
    return true;
}

static PyObject *record_event(struct recorder_object *self, PyObject *const *arguments,
                              Py_ssize_t count, PyObject *names, event_function *function,
                              tsb_outcome kind)
{
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!begin_call(self))
        return NULL;
    struct call_values call;
    const int parameters = (function ? KEY_H : KEY_STATE) + 1;
    bool ok = take_call(&call, &self->keywords, parameters, arguments, count, names) &&
              add_event(self, &call, function, kind);
    release_values(&call);
    return unlock(self, ok);
}

#define EVENT_METHOD(name, function, kind)                                          \
    static PyObject *name(struct recorder_object *self, PyObject *const *arguments, \
                          Py_ssize_t count, PyObject *names)                        \
    {                                                                               \
        return record_event(self, arguments, count, names, function, kind);         \
    }

EVENT_METHOD(visit_method, tsb_visit, TSB_EXPANDED)
EVENT_METHOD(queue_method, tsb_queue, TSB_QUEUED)
EVENT_METHOD(reject_method, tsb_reject, TSB_REJECTED)
EVENT_METHOD(pop_method, NULL, TSB_EXPANDED)

/* ---- Recording by entering ---- */

static size_t entered_count(const struct recorder_object *self)
{
    return ITEM_COUNT(uint64_t, self->entered);
}

static bool is_entered(const struct node_object *node)
{
    return node->level < entered_count(node->owner) &&
           ITEMS(uint64_t, node->owner->entered)[node->level] == node->serial;
}

static bool enter_node(struct recorder_object *self, struct node_object *node,
                       const struct call_values *call)
{
    const size_t level = entered_count(self);
    if (!may_record(self, RECORDED_BY_ENTERING))
        return false;
    if (level && !pthread_equal(self->entering_thread, pthread_self()))
        return refuse("another thread has entered a node; give each thread a recorder of its own");
    if (level > TSB_MAX_DEPTH)
        return refuse("too many nodes are entered; use enter in a with statement, which leaves");
    node->level = level;
    node->serial = ++self->serial;
    tsb_put_bytes(&self->entered, &node->serial, sizeof node->serial);
    if (self->entered.failed)
        return PyErr_NoMemory();
    self->entering_thread = pthread_self();
    self->stage = RECORDED_BY_ENTERING;
    tsb_enter(self->recorder);
    send_values(call, self->recorder, 0);
    return true;
}

static PyObject *enter_method(struct recorder_object *self, PyObject *const *arguments,
                              Py_ssize_t count, PyObject *names)
{
    struct node_object *node = (void *)node_type.tp_alloc(&node_type, 0);
    if (!node)
        return NULL;
    Py_INCREF(self);
    node->owner = self;
    bool ok = self->is_idle;
    if (!ok && begin_call(self)) {
        struct call_values call;
        ok = take_call(&call, &self->keywords, 0, arguments, count, names) &&
             enter_node(self, node, &call);
        release_values(&call);
        unlock(self, false);
    }
    if (!ok)
        Py_CLEAR(node);
    return (PyObject *)node;
}

/* Nodes below it may still be entered, by a generator that was not run to its end. */
static PyObject *leave_node(struct node_object *node, PyObject *const *Py_UNUSED(arguments),
                            Py_ssize_t Py_UNUSED(count))
{
    struct recorder_object *self = node->owner;
    if (!is_open_here(self))
        Py_RETURN_NONE;
    if (!lock(self))
        return NULL;
    for (; is_entered(node); self->entered.size -= sizeof node->serial)
        tsb_leave(self->recorder);
    return unlock(self, true);
}

static PyObject *skip_method(struct recorder_object *self, PyObject *arguments, PyObject *names)
{
    PyObject *action = Py_None;
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!PyArg_ParseTupleAndKeywords(arguments, names, "|O:skip", (char *[]){"action", NULL},
                                     &action) ||
        !begin_call(self))
        return NULL;
    PyObject *name = action == Py_None ? PyUnicode_FromString("") : PyObject_Str(action);
    const char *text = name ? take_text(name, "action", &(size_t){0}) : NULL;
    bool ok = text && (entered_count(self) || refuse("skip needs a node that is entered"));
    if (ok)
        tsb_skip(self->recorder, text);
    Py_XDECREF(name);
    return unlock(self, ok);
}

/* ---- Values that come after their node ---- */

static bool has_current(const struct recorder_object *self)
{
    return self->has_latest || entered_count(self) ||
           refuse("there is no current node; visit or enter one first");
}

/* Without a node, it is the current one. */
static PyObject *set_values(struct recorder_object *self, const struct node_object *node,
                            PyObject *const *arguments, Py_ssize_t count, PyObject *names)
{
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!begin_call(self))
        return NULL;
    struct call_values call;
    bool ok = take_call(&call, &self->keywords, 0, arguments, count, names) &&
              (node ? is_entered(node) || refuse("that node has been left") : has_current(self)) &&
              (!self->has_latest || may_mark(self->latest_kind, call.outcome));
    if (ok) {
        send_values(&call, self->recorder,
                    node ? (uint32_t)(entered_count(self) - 1 - node->level) : 0);
        note_outcome(self, call.outcome);
    }
    release_values(&call);
    return unlock(self, ok);
}

static PyObject *set_method(struct recorder_object *self, PyObject *const *arguments,
                            Py_ssize_t count, PyObject *names)
{
    return set_values(self, NULL, arguments, count, names);
}

static PyObject *set_in_node(struct node_object *node, PyObject *const *arguments, Py_ssize_t count,
                             PyObject *names)
{
    return set_values(node->owner, node, arguments, count, names);
}

/* For a method whose one argument is a real, or None. */
static bool begin_call_with(struct recorder_object *self, PyObject *arguments, PyObject *names,
                            char *name, double *real)
{
    PyObject *object = Py_None;
    return PyArg_ParseTupleAndKeywords(arguments, names, "|O", (char *[]){name, NULL}, &object) &&
           take_real(object, name, real) && begin_call(self);
}

static PyObject *solve_method(struct recorder_object *self, PyObject *arguments, PyObject *names)
{
    double cost;
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!begin_call_with(self, arguments, names, "cost", &cost))
        return NULL;
    if (!has_current(self))
        return unlock(self, false);
    tsb_solve(self->recorder, cost);
    note_outcome(self, TSB_GOAL);
    return unlock(self, true);
}

/* ---- Runs ---- */

static PyObject *iterate_method(struct recorder_object *self, PyObject *arguments, PyObject *names)
{
    double threshold;
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!begin_call_with(self, arguments, names, "threshold", &threshold))
        return NULL;
    if (entered_count(self))
        return unlock(self, refuse("an iteration cannot begin while a node is entered"));
    tsb_iterate(self->recorder, threshold);
    self->stage = self->stage == BETWEEN_RUNS ? NO_NODES : self->stage;
    self->ids.iteration++;
    self->has_visits = self->has_latest = false;
    return unlock(self, true);
}

static PyObject *describe_method(struct recorder_object *self, PyObject *arguments)
{
    const char *name, *value;
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!PyArg_ParseTuple(arguments, "ss", &name, &value) || !begin_call(self))
        return NULL;
    if (self->stage != BETWEEN_RUNS)
        return unlock(self, refuse("a run is described before it begins; call end first"));
    tsb_describe(self->recorder, name, value);
    return unlock(self, true);
}

static void forget_run(struct recorder_object *self)
{
    self->stage = BETWEEN_RUNS;
    self->has_visits = self->has_latest = false;
    self->entered.size = 0;
    forget_states(&self->ids);
}

static PyObject *end_method(struct recorder_object *self, PyObject *arguments)
{
    int ending;
    const char *reason;
    if (self->is_idle)
        Py_RETURN_NONE;
    if (!PyArg_ParseTuple(arguments, "iz", &ending, &reason) || !begin_call(self))
        return NULL;
    tsb_end(self->recorder, (tsb_ending)ending, reason);
    forget_run(self);
    return unlock(self, true);
}

/* ---- Opening and closing ---- */

static bool finish(struct recorder_object *self, const char *interruption)
{
    if (interruption)
        tsb_end(self->recorder, TSB_INTERRUPTED, interruption);
    PyThreadState *thread = PyEval_SaveThread();
    tsb_recorder_finish(self->recorder);
    PyEval_RestoreThread(thread);
    /* The interruption may be this very failure. */
    const bool ok = (interruption && self->has_raised) || check_output(self);
    tsb_close(self->recorder);
    self->recorder = NULL;
    forget_run(self);
    Py_CLEAR(self->relay.write);
    return ok;
}

static PyObject *close_method(struct recorder_object *self, PyObject *arguments)
{
    const char *interruption;
    if (!PyArg_ParseTuple(arguments, "z", &interruption))
        return NULL;
    if (!is_open_here(self))
        Py_RETURN_NONE;
    return lock(self) ? unlock(self, !self->recorder || finish(self, interruption)) : NULL;
}

static bool open_output(struct recorder_object *self, PyObject *output)
{
    if (PyBytes_Check(output)) {
        self->recorder = tsb_recorder_open(PyBytes_AS_STRING(output));
    } else {
        Py_INCREF(output);
        self->relay.write = output;
        self->recorder = tsb_recorder_to(relay_bytes, &self->relay);
    }
    return self->recorder ? start_keywords(&self->keywords, self->recorder)
                          : PyErr_SetFromErrno(PyExc_OSError) != NULL;
}

static PyObject *new_recorder(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(names))
{
    static bool counts_forks;
    PyObject *output;
    if (!counts_forks && !(counts_forks = pthread_atfork(NULL, NULL, count_fork) == 0))
        return PyErr_NoMemory();
    if (!PyArg_ParseTuple(arguments, "O", &output))
        return NULL;
    struct recorder_object *self = (void *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&self->mutex, &checked);
    pthread_mutexattr_destroy(&checked);
    pthread_mutex_init(&self->relay.mutex, NULL);
    self->forks = forks;
    self->is_idle = output == Py_None;
    if (!self->is_idle && !open_output(self, output))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static int traverse_recorder(PyObject *object, visitproc visit, void *arg)
{
    struct recorder_object *self = (void *)object;
    Py_VISIT(self->relay.write);
    return traverse_states(&self->ids, visit, arg);
}

/* tsb.Recorder has closed it by now, except in a forked child. There the parent's thread may have
 * been changing the relay. */
static void free_recorder(PyObject *object)
{
    struct recorder_object *self = (void *)object;
    PyObject_GC_UnTrack(self);
    tsb_close(self->recorder);
    forget_states(&self->ids);
    clear_keywords(&self->keywords);
    Py_XDECREF(self->relay.write);
    if (self->forks == forks)
        free(self->relay.bytes);
    free(self->entered.bytes);
    Py_TYPE(self)->tp_free(self);
}

static int is_recording(PyObject *self)
{
    return is_open_here((void *)self);
}

/* ---- The types ---- */

#define FAST (METH_FASTCALL | METH_KEYWORDS)
#define USUAL (METH_VARARGS | METH_KEYWORDS)
#define EVENT "($self, state, parent=None, g=None, h=None, *, outcome=None, **columns)\n--\n\n"
#define COLUMNS "($self, *, outcome=None, **columns)\n--\n\n"

static PyMethodDef recorder_methods[] = {
    {"visit", METHOD(visit_method), FAST,
     "visit" EVENT "Records a visit to a state, from a parent that was visited before."},
    {"queue", METHOD(queue_method), FAST, "queue" EVENT "Records a node put on the open list."},
    {"reject", METHOD(reject_method), FAST,
     "reject" EVENT "Records a node that was generated but not queued."},
    {"pop", METHOD(pop_method), FAST,
     "pop($self, state, *, outcome=None, **columns)\n--\n\n"
     "Records a visit to a queued state, with the parent, g and h of its cheapest entry."},
    {"enter", METHOD(enter_method), FAST,
     "enter" COLUMNS "Visits a child of the entered node, or a root, for a with statement."},
    {"skip", METHOD(skip_method), USUAL,
     "skip($self, action=None)\n--\n\nRecords a child of the entered node that is pruned "
     "unvisited."},
    {"set", METHOD(set_method), FAST,
     "set" COLUMNS "Gives values to the innermost entered node, or else to the latest event."},
    {"solve", METHOD(solve_method), USUAL,
     "solve($self, cost=None)\n--\n\nMakes that node a goal. The cost is by default its g, or "
     "depth."},
    {"iterate", METHOD(iterate_method), USUAL,
     "iterate($self, threshold=None)\n--\n\nStarts another pass from the root, as IDA* does."},
    {"_describe", METHOD(describe_method), METH_VARARGS, NULL},
    {"_end", METHOD(end_method), METH_VARARGS, NULL},
    {"_close", METHOD(close_method), METH_VARARGS, NULL},
    {0},
};

PyTypeObject recorder_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tsb._core.Recorder",
    .tp_basicsize = sizeof(struct recorder_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = new_recorder,
    .tp_traverse = traverse_recorder,
    .tp_dealloc = free_recorder,
    .tp_as_number = &(PyNumberMethods){.nb_bool = is_recording},
    .tp_methods = recorder_methods,
};

static PyObject *node_itself(PyObject *node, PyObject *Py_UNUSED(nothing))
{
    Py_INCREF(node);
    return node;
}

static int traverse_node(PyObject *node, visitproc visit, void *arg)
{
    Py_VISIT(((struct node_object *)node)->owner);
    return 0;
}

static void free_node(PyObject *node)
{
    PyObject_GC_UnTrack(node);
    Py_DECREF(((struct node_object *)node)->owner);
    Py_TYPE(node)->tp_free(node);
}

static PyMethodDef node_methods[] = {
    {"set", METHOD(set_in_node), FAST,
     "set" COLUMNS "Gives values to this node, until it is left."},
    {"__enter__", METHOD(node_itself), METH_NOARGS, NULL},
    {"__exit__", METHOD(leave_node), METH_FASTCALL, NULL},
    {0},
};

PyTypeObject node_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tsb.Node",
    .tp_doc = "A node that Recorder.enter has entered. Its with statement leaves it.",
    .tp_basicsize = sizeof(struct node_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = traverse_node,
    .tp_dealloc = free_node,
    .tp_methods = node_methods,
};
