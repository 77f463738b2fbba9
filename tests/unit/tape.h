/* A stream in memory, for the tests of the library. */
#ifndef UNIT_TAPE_H
#define UNIT_TAPE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>

#include <cmocka.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

struct tape {
    char *bytes;
    size_t size;
    FILE *out, *in;
    tsb_writer *writer;
    tsb_reader *reader;
};

static inline struct tape *tape_new(void)
{
    struct tape *tape = calloc(1, sizeof *tape);
    tape->out = open_memstream(&tape->bytes, &tape->size);
    return tape;
}

/* Starts a stream after those already there. */
static inline tsb_writer *tape_record(struct tape *tape, tsb_kind kind)
{
    tsb_writer_free(tape->writer);
    return tape->writer = tsb_writer_new(tape->out, kind);
}

static inline void tape_finish(struct tape *tape)
{
    if (tsb_finish(tape->writer) != TSB_OK)
        fail_msg("%s", tsb_writer_error(tape->writer));
}

/* Reads from the start what has been flushed. */
static inline tsb_reader *tape_play(struct tape *tape)
{
    tsb_reader_free(tape->reader);
    if (tape->in)
        fclose(tape->in);
    tape->in = fmemopen(tape->bytes, tape->size, "r");
    return tape->reader = tsb_reader_new(tape->in);
}

static inline ptrdiff_t read_in_order(void *file, void *buffer, size_t size)
{
    return (ptrdiff_t)fread(buffer, 1, size < 5000 ? size : 5000, file);
}

/* The same, as if the tape were a pipe. */
static inline tsb_reader *play_in_order(struct tape *tape)
{
    tsb_reader_free(tape_play(tape));
    return tape->reader = tsb_reader_from(read_in_order, tape->in);
}

static inline tsb_item tape_next(struct tape *tape)
{
    tsb_item item;
    if (tsb_read(tape->reader, &item) != TSB_OK)
        fail_msg("%s", tsb_reader_error(tape->reader));
    return item;
}

/* Passes over items of other types. */
static inline tsb_item tape_find(struct tape *tape, tsb_item_type type)
{
    tsb_item item = tape_next(tape);
    for (; item.type != type; item = tape_next(tape))
        assert_int_not_equal(item.type, TSB_ITEM_END);
    return item;
}

/* Reads to the end or to a failure, and adds up the events on the way. */
static inline tsb_status tape_drain(struct tape *tape, size_t *events)
{
    tsb_item item;
    tsb_status status;
    *events = 0;
    while ((status = tsb_read(tape->reader, &item)) == TSB_OK && item.type != TSB_ITEM_END)
        *events += item.batch ? item.batch->count : 0;
    return status;
}

static inline void tape_free(struct tape *tape)
{
    tsb_writer_free(tape->writer);
    tsb_reader_free(tape->reader);
    if (tape->in)
        fclose(tape->in);
    fclose(tape->out);
    free(tape->bytes);
    free(tape);
}

#endif
