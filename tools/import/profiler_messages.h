/* The messages of CP-Profiler's protocol, version 3, in which a constraint solver reports its
 * search. Each is a little-endian length and a type; a node's numbers; and then tagged fields. */
#ifndef IMPORT_PROFILER_MESSAGES_H
#define IMPORT_PROFILER_MESSAGES_H

#include "base/buffer.h"
#include "base/source.h"

enum message_type { MESSAGE_NODE, MESSAGE_DONE, MESSAGE_START, MESSAGE_RESTART };
enum node_status { STATUS_SOLVED, STATUS_FAILED, STATUS_BRANCH, STATUS_SKIPPED };
enum message_text { TEXT_LABEL, TEXT_NOGOOD, TEXT_INFO, MESSAGE_TEXTS };

/* The protocol also gives the restart, which Chuffed gets wrong for some parents. */
struct node_name {
    int32_t number, thread;
};

struct profiler_message {
    enum message_type type;
    struct node_name node, parent; /* a root's parent has a negative number */
    int32_t alternative, children;
    enum node_status status;
    const char *texts[MESSAGE_TEXTS]; /* each is one printable line, or "" */
};

/* Start from {0}, with `source` set. */
struct message_reader {
    struct source *source;
    uint64_t count; /* the latest message's number, from 1 */
    bool is_torn;   /* the stream ended inside a message */
    struct buffer bytes, texts[MESSAGE_TEXTS];
};

/* Whether these first bytes of a file are a start message, in this version or an earlier one. */
bool begins_with_start_message(const char *bytes, size_t size);

/* The texts last until the next call. False at the end and on failure: has_failed tells which. */
MUST_CHECK bool message_next(struct message_reader *reader, struct profiler_message *message);

void message_reader_free(struct message_reader *reader);

#endif
