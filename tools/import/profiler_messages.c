#include "import/profiler_messages.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    VERSION = 3,
    VERSION_TAG = 3,
    WORD = 4,
    NODE_BYTES = 8 * WORD + 1,
    LONGEST_MESSAGE = 64 << 20,
    /* Version 1 was Protocol Buffers, where every message begins with this key. */
    PROTOBUF_TYPE_KEY = 8
};

static uint32_t little_endian(const unsigned char *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static int32_t big_endian(const unsigned char *at)
{
    return (int32_t)__builtin_bswap32(little_endian(at));
}

bool begins_with_start_message(const char *bytes, size_t size)
{
    /* No text has the NUL that ends the length. */
    return size >= WORD + 2 && bytes[WORD - 1] == 0 &&
           ((bytes[WORD] == MESSAGE_START && (unsigned char)bytes[WORD + 1] <= VERSION_TAG) ||
            (bytes[WORD] == PROTOBUF_TYPE_KEY && bytes[WORD + 1] == MESSAGE_START));
}

/* Replaces the reader's bytes, and puts a NUL after them. False if the source has too few. */
static bool read_bytes(struct message_reader *reader, size_t size)
{
    struct buffer *bytes = &reader->bytes;
    bytes->size = 0;
    if (!buffer_room(bytes, size))
        return false;
    for (ptrdiff_t got; bytes->size < size; bytes->size += (size_t)got)
        if ((got = source_read(reader->source, bytes->bytes + bytes->size, size - bytes->size)) <=
            0)
            return false;
    bytes->bytes[size] = '\0';
    return true;
}

/* Solvers lay out their texts with line ends and tabs, and Choco's may be in Latin-1. */
static const char *as_one_line(struct buffer *line, const char *text, size_t length)
{
    line->size = 0;
    char *start = buffer_room(line, length * ESCAPE_ROOM), *out = start;
    if (!start)
        return NULL;
    for (const char *end = text + length; text < end;) {
        if (*text > ' ' && *text < 0x7f) {
            *out++ = *text++;
        } else if (*text && !strchr(" \t\r\n", *text)) {
            out = put_visible(out, &text);
        } else {
            text++;
            if (out > start && out[-1] != ' ')
                *out++ = ' ';
        }
    }
    out[out > start && out[-1] == ' ' ? -1 : 0] = '\0';
    return start;
}

static bool read_node(const unsigned char *at, struct profiler_message *message)
{
    int32_t words[8];
    for (size_t i = 0; i < 8; i++, at += WORD)
        words[i] = big_endian(at);
    message->node = (struct node_name){words[0], words[2]};
    message->parent = (struct node_name){words[3], words[5]};
    message->alternative = words[6];
    message->children = words[7];
    message->status = *at;
    return *at <= STATUS_SKIPPED || fail("%u is no status of a node", *at);
}

static bool read_fields(struct message_reader *reader, const unsigned char *at,
                        const unsigned char *end, struct profiler_message *message)
{
    while (at < end) {
        unsigned tag = *at++;
        if (tag > VERSION_TAG)
            return fail("%u is no tag of a field", tag);
        if (end - at < WORD)
            return fail("a field runs past the end of the message");
        int32_t number = big_endian(at);
        at += WORD;
        if (tag == VERSION_TAG) {
            if (number != VERSION)
                return fail("the solver speaks version %" PRId32 " of CP-Profiler's protocol, and "
                            "only version %d can be read",
                            number, VERSION);
            continue;
        }
        if (number < 0 || number > end - at)
            return fail("a field runs past the end of the message");
        message->texts[tag] = as_one_line(&reader->texts[tag], (const char *)at, (size_t)number);
        if (!message->texts[tag])
            return false;
        at += number;
    }
    return true;
}

bool message_next(struct message_reader *reader, struct profiler_message *message)
{
    reader->count++;
    if (!read_bytes(reader, WORD)) {
        reader->is_torn = reader->bytes.size > 0;
        return false;
    }
    uint32_t size = little_endian((const unsigned char *)reader->bytes.bytes);
    if (size == 0 || size > LONGEST_MESSAGE)
        return fail(
            "its length is %" PRIu32 ", but a CP-Profiler message has from 1 byte to 64 MiB", size);
    if (!read_bytes(reader, size)) {
        reader->is_torn = true;
        return false;
    }
    const unsigned char *at = (const unsigned char *)reader->bytes.bytes, *end = at + size;
    unsigned type = *at++;
    if (type == PROTOBUF_TYPE_KEY && reader->count == 1)
        return fail("the solver speaks the first version of CP-Profiler's protocol, which cannot "
                    "be read; use a later solver, such as Choco from 4.10.15 on");
    if (type > MESSAGE_RESTART)
        return fail("%u is no type of CP-Profiler message", type);
    *message = (struct profiler_message){.type = type, .texts = {"", "", ""}};
    if (type != MESSAGE_NODE)
        return read_fields(reader, at, end, message);
    if (end - at < NODE_BYTES)
        return fail("it is too short to hold a node");
    return read_node(at, message) && read_fields(reader, at + NODE_BYTES, end, message);
}

void message_reader_free(struct message_reader *reader)
{
    buffer_free(&reader->bytes);
    for (size_t i = 0; i < MESSAGE_TEXTS; i++)
        buffer_free(&reader->texts[i]);
}
