/* The calls of a search. Each puts a command in the ring and returns. */
#include "recording/recorder.h"

/* ---- Commands ---- */

__attribute__((noinline, cold)) static uint64_t *make_room(tsb_recorder *recorder)
{
    uint64_t *at = tsb_ring_make_room(&recorder->ring, tsb_recorder_is_live(recorder));
    at[0] = OP_CLOCK;
    at[1] = bits_of_real(tsb_recording_clock());
    return at + 2;
}

/* Returns where the rest of the command goes. */
static inline uint64_t *put_head(tsb_recorder *recorder, struct command_head head)
{
    uint64_t *at = atomic_load_explicit(&recorder->ring.written, memory_order_relaxed);
    if (at >= recorder->ring.limit)
        at = make_room(recorder);
    *at = pack_head(head);
    return at + 1;
}

static inline void send(tsb_recorder *recorder, struct command_head head)
{
    ring_publish(&recorder->ring, put_head(recorder, head));
}

static inline void send_word(tsb_recorder *recorder, struct command_head head, uint64_t word)
{
    uint64_t *at = put_head(recorder, head);
    *at = word;
    ring_publish(&recorder->ring, at + 1);
}

static void send_piece(tsb_recorder *recorder, struct command_head head, const char *text,
                       size_t length)
{
    head.length = (uint16_t)length;
    uint64_t *at = put_head(recorder, head);
    at[text_words(length) - 1] = 0;
    memcpy(at, text, length);
    ring_publish(&recorder->ring, at + text_words(length));
}

static void send_bytes(tsb_recorder *recorder, struct command_head head, const char *text,
                       size_t length)
{
    for (; length > LONGEST_PIECE; text += LONGEST_PIECE, length -= LONGEST_PIECE)
        send_piece(recorder, (struct command_head){.operation = OP_TEXT_PIECE}, text,
                   LONGEST_PIECE);
    send_piece(recorder, head, text, length);
}

static void send_text(tsb_recorder *recorder, struct command_head head, const char *text)
{
    text = text ? text : "";
    send_bytes(recorder, head, text, strnlen(text, TSB_MAX_STATE + 1));
}

/* A failure takes its turn, so that all that came before it is written. */
static void send_failure(tsb_recorder *recorder, tsb_status status, const char *cause)
{
    send_text(recorder, (struct command_head){OP_FAIL, .detail = (uint8_t)status}, cause);
}

/* ---- Runs ---- */

void tsb_describe(tsb_recorder *recorder, const char *name, const char *value)
{
    if (!recorder)
        return;
    if (!name || !*name) {
        send_failure(recorder, TSB_ERR_USAGE, "tsb_describe needs a name");
        return;
    }
    send_bytes(recorder, (struct command_head){.operation = OP_TEXT_PIECE}, name, strlen(name) + 1);
    send_text(recorder, (struct command_head){.operation = OP_DESCRIBE}, value);
    expect_run(recorder);
}

void tsb_iterate(tsb_recorder *recorder, double threshold)
{
    if (recorder)
        send_word(recorder, (struct command_head){.operation = OP_ITERATE},
                  bits_of_real(threshold));
}

void tsb_end(tsb_recorder *recorder, tsb_ending ending, const char *reason)
{
    if (!recorder)
        return;
    if ((unsigned)ending >= TSB_ENDING_COUNT)
        send_failure(recorder, TSB_ERR_USAGE, "a run's ending is out of range");
    send_word(recorder, (struct command_head){.operation = OP_CLOCK},
              bits_of_real(tsb_recording_clock()));
    send_text(recorder, (struct command_head){OP_END, .detail = (uint8_t)ending}, reason);
    expect_run(recorder);
}

/* ---- Nodes ---- */

static inline void send_event(tsb_recorder *recorder, tsb_outcome outcome, uint64_t id,
                              uint64_t parent, double g, double h)
{
    if (!recorder)
        return;
    uint64_t *at = put_head(recorder, (struct command_head){OP_EVENT, .detail = (uint8_t)outcome});
    at[0] = id;
    at[1] = parent;
    at[2] = bits_of_real(g);
    at[3] = bits_of_real(h);
    ring_publish(&recorder->ring, at + 4);
}

void tsb_visit(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h)
{
    send_event(recorder, TSB_EXPANDED, id, parent, g, h);
}

void tsb_queue(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h)
{
    send_event(recorder, TSB_QUEUED, id, parent, g, h);
}

void tsb_reject(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h)
{
    send_event(recorder, TSB_REJECTED, id, parent, g, h);
}

void tsb_pop(tsb_recorder *recorder, uint64_t id)
{
    if (recorder)
        send_word(recorder, (struct command_head){.operation = OP_POP}, id);
}

void tsb_enter(tsb_recorder *recorder)
{
    /* Its address differs from thread to thread, and takes no call to find. */
    static PER_THREAD char thread;
    if (recorder)
        send(recorder,
             (struct command_head){OP_ENTER, .level = (uint32_t)((uintptr_t)&thread >> 8)});
}

void tsb_leave(tsb_recorder *recorder)
{
    if (recorder)
        send(recorder, (struct command_head){.operation = OP_LEAVE});
}

void tsb_skip(tsb_recorder *recorder, const char *action)
{
    if (recorder)
        send_text(recorder, (struct command_head){.operation = OP_SKIP}, action);
}

void tsb_recorder_mark(tsb_recorder *recorder, uint32_t up, tsb_outcome outcome)
{
    const uint8_t detail = tsb_is_visit(outcome) ? (uint8_t)outcome : TSB_OUTCOME_COUNT;
    if (recorder)
        send(recorder, (struct command_head){OP_MARK, detail, .level = up});
}

void tsb_mark(tsb_recorder *recorder, tsb_outcome outcome)
{
    tsb_recorder_mark(recorder, 0, outcome);
}

void tsb_solve(tsb_recorder *recorder, double cost)
{
    if (recorder)
        send_word(recorder, (struct command_head){.operation = OP_SOLVE}, bits_of_real(cost));
}

/* ---- Columns ---- */

/* The tools give these names to columns that the recorder works out. */
static bool is_reserved(const char *name)
{
    static const char *const reserved[] = {"",       "run",   "iteration", "visit",
                                           "parent", "depth", "outcome",   "f"};
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (strcmp(name, reserved[i]) == 0)
            return true;
    return false;
}

int tsb_recorder_column(tsb_recorder *recorder, const char *name)
{
    if (!recorder || !name || is_reserved(name))
        return -1;
    for (int column = COLUMN_G; column < MOST_COLUMNS; column++) {
        const char **known = &recorder->names[column];
        if (!*known && !(*known = strdup(name)))
            break;
        if (strcmp(name, *known) == 0)
            return column;
    }
    return -1;
}

__attribute__((noinline)) static int look_up_column(tsb_recorder *recorder, const char *name,
                                                    struct recent_name *recent)
{
    const int column = tsb_recorder_column(recorder, name);
    if (column >= 0) {
        *recent = (struct recent_name){name, column};
        return column;
    }
    char cause[CAUSE_ROOM];
    tsb_status status = !name || is_reserved(name)          ? TSB_ERR_USAGE
                        : recorder->names[MOST_COLUMNS - 1] ? TSB_ERR_LIMIT
                                                            : TSB_ERR_MEMORY;
    snprintf(cause, sizeof cause, "\"%.60s\" cannot be a column: %s", name ? name : "",
             status == TSB_ERR_USAGE   ? "the recorder works that one out, so choose another name"
             : status == TSB_ERR_LIMIT ? "there are already 64 of your own"
                                       : "out of memory");
    send_failure(recorder, status, cause);
    return -1;
}

/* Names are nearly always literals, so the address finds the column. The text must still be
 * compared, since a buffer may hold another name by now. */
static inline int column_of(tsb_recorder *recorder, const char *name)
{
    if (!recorder)
        return -1;
    struct recent_name *recent =
        &recorder->recent_names[(uintptr_t)name * 0x9e3779b97f4a7c15U >> 57];
    if (name && recent->name == name && strcmp(name, recorder->names[recent->column]) == 0)
        return recent->column;
    return look_up_column(recorder, name, recent);
}

static inline void send_value(tsb_recorder *recorder, uint32_t up, int column, tsb_type type,
                              tsb_value value)
{
    struct command_head head = {OP_SET_MISSING, (uint8_t)column, .level = up};
    if (column < 0)
        return;
    if (value.missing || (type == TSB_TEXT && !value.text)) {
        send(recorder, head);
    } else if (type == TSB_TEXT) {
        head.operation = OP_SET_TEXT;
        send_text(recorder, head, value.text);
    } else {
        head.operation = type == TSB_REAL ? OP_SET_REAL : OP_SET_INTEGER;
        send_word(recorder, head,
                  type == TSB_REAL ? bits_of_real(value.real) : (uint64_t)value.integer);
    }
}

void tsb_recorder_set(tsb_recorder *recorder, uint32_t up, int column, tsb_type type,
                      tsb_value value)
{
    if (!recorder)
        return;
    if (column < 0 || column >= MOST_COLUMNS || !recorder->names[column] ||
        (unsigned)type > TSB_TEXT)
        send_failure(recorder, TSB_ERR_USAGE, "a value's column or type is out of range");
    else
        send_value(recorder, up, column, type, value);
}

void tsb_set_integer(tsb_recorder *recorder, const char *name, int64_t value)
{
    send_value(recorder, 0, column_of(recorder, name), TSB_INTEGER, (tsb_value){.integer = value});
}

void tsb_set_real(tsb_recorder *recorder, const char *name, double value)
{
    send_value(recorder, 0, column_of(recorder, name), TSB_REAL, (tsb_value){.real = value});
}

void tsb_set_text(tsb_recorder *recorder, const char *name, const char *value)
{
    send_value(recorder, 0, column_of(recorder, name), TSB_TEXT, (tsb_value){.text = value});
}

/* Integers are signed, so only text keeps one of the upper half exactly. */
void tsb_set_unsigned(tsb_recorder *recorder, const char *name, uint64_t value)
{
    const int column = column_of(recorder, name);
    char room[NUMBER_ROOM];
    if (value <= INT64_MAX)
        send_value(recorder, 0, column, TSB_INTEGER, (tsb_value){.integer = (int64_t)value});
    else if (column == COLUMN_G || column == COLUMN_H || column == COLUMN_TIME)
        send_value(recorder, 0, column, TSB_REAL, (tsb_value){.real = (double)value});
    else
        send_value(recorder, 0, column, TSB_TEXT,
                   (tsb_value){.text = tsb_spell_unsigned(room, value)});
}
