#include "container/record_scanner.h"

#include "container/deflate.h"

#include <inttypes.h>

enum { SMALL_RECORDS = 4 << 10, READ_STEP = 1 << 20, SEARCH_STEP = 1 << 16 };

static tsb_status fail(struct record_scanner *scanner, tsb_status status, const char *cause)
{
    snprintf(scanner->cause, sizeof scanner->cause, "%s", cause);
    return status;
}

static tsb_status lose_place(struct record_scanner *scanner, tsb_status status, const char *cause)
{
    scanner->lost = true;
    return fail(scanner, status, cause);
}

static size_t available(const struct record_scanner *scanner)
{
    return scanner->window.size - scanner->used;
}

static const uint8_t *next_bytes(const struct record_scanner *scanner)
{
    return scanner->window.bytes + scanner->used;
}

static void use(struct record_scanner *scanner, size_t size)
{
    scanner->used += size;
    scanner->offset += size;
}

/* Reads until `wanted` bytes are available or the input ends. Reads ahead only in a file, since a
 * live writer may have no more. Takes memory only as bytes arrive, whatever size was claimed. */
static tsb_status fill(struct record_scanner *scanner, size_t wanted)
{
    struct bytes *window = &scanner->window;
    if (available(scanner) < wanted && scanner->used && !scanner->at_end) {
        memmove(window->bytes, next_bytes(scanner), available(scanner));
        window->size -= scanner->used;
        scanner->used = 0;
    }
    while (available(scanner) < wanted && !scanner->at_end) {
        size_t size =
            wanted - available(scanner) < READ_STEP ? wanted - available(scanner) : READ_STEP;
        if (size < SMALL_RECORDS && scanner->source->can_seek)
            size = SMALL_RECORDS;
        uint8_t *room = tsb_bytes_room(window, size);
        if (!room)
            return fail(scanner, TSB_ERR_MEMORY, "out of memory");
        ptrdiff_t got =
            tsb_source_read(scanner->source, scanner->offset + available(scanner), room, size);
        if (got < 0)
            return fail(scanner, scanner->source->status, scanner->source->cause);
        window->size += (size_t)got;
        scanner->at_end = got == 0;
    }
    return TSB_OK;
}

static bool at_magic(const struct record_scanner *scanner)
{
    return available(scanner) >= MAGIC_SIZE &&
           memcmp(next_bytes(scanner), STREAM_MAGIC, MAGIC_SIZE) == 0;
}

static tsb_status cut_short(struct record_scanner *scanner)
{
    return lose_place(scanner, TSB_ERR_TRUNCATED, "the stream is truncated: it has no end record");
}

/* Leaves in_stream false at a clean end of the input. */
static tsb_status enter_stream(struct record_scanner *scanner)
{
    tsb_status status = fill(scanner, MAGIC_SIZE);
    if (status != TSB_OK)
        return status;
    size_t size = available(scanner) < MAGIC_SIZE ? available(scanner) : MAGIC_SIZE;
    if (!size)
        return scanner->offset ? TSB_OK : fail(scanner, TSB_ERR_EMPTY, "the input is empty");
    if (memcmp(next_bytes(scanner), STREAM_MAGIC, size) != 0)
        return scanner->offset ? lose_place(scanner, TSB_ERR_CORRUPT,
                                            "corrupt: other data follows the stream's end")
                               : lose_place(scanner, TSB_ERR_NOT_TSB, "not a .tsb stream");
    if (size < MAGIC_SIZE)
        return cut_short(scanner);
    scanner->stream_start = scanner->offset;
    use(scanner, MAGIC_SIZE);
    scanner->in_stream = true;
    scanner->totals.records = 0;
    scanner->successor = next_place(scanner);
    return TSB_OK;
}

/* Counts the damaged record that begins here, if it lies where the one before it said. */
static void follow_frame(struct record_scanner *scanner, uint32_t size)
{
    if (scanner->successor.offset == scanner->offset) {
        scanner->successor.offset += FRAME_SIZE + (uint64_t)size;
        scanner->successor.sequence++;
    }
}

/* Bytes may be missing, so the next record is sought inside this one. A file made of frames inside
 * frames would then be checked over and over, so that work has a budget. */
static tsb_status fail_checksum(struct record_scanner *scanner, const struct frame *frame)
{
    enum { MOST_RECHECKS = 16 };
    follow_frame(scanner, frame->size);
    scanner->checked_in_vain += frame->size;
    if (scanner->checked_in_vain / MOST_RECHECKS > scanner->offset + frame->size)
        use(scanner, FRAME_SIZE + (size_t)frame->size - 1);
    return lose_place(scanner, TSB_ERR_CORRUPT, "corrupt: a record fails its checksum");
}

static tsb_status read_record(struct record_scanner *scanner, struct frame *frame)
{
    tsb_status status = fill(scanner, FRAME_SIZE);
    if (status != TSB_OK)
        return status;
    if (at_magic(scanner)) {
        scanner->in_stream = false;
        return fail(scanner, TSB_ERR_TRUNCATED,
                    "the stream is truncated: another begins before its end");
    }
    if (available(scanner) < FRAME_SIZE)
        return cut_short(scanner);
    if (!tsb_load_frame(next_bytes(scanner), frame)) {
        follow_frame(scanner, tsb_claimed_size(next_bytes(scanner)));
        return lose_place(scanner, TSB_ERR_CORRUPT, "corrupt: a record's frame fails its checksum");
    }
    if (frame->size > largest_record(frame->type))
        return lose_place(scanner, TSB_ERR_LIMIT, "a record is larger than the format allows");
    if ((status = fill(scanner, FRAME_SIZE + (size_t)frame->size)) != TSB_OK)
        return status;
    if (available(scanner) < FRAME_SIZE + (size_t)frame->size)
        return cut_short(scanner);
    if (tsb_crc32(0, next_bytes(scanner) + FRAME_SIZE, frame->size) != frame->checksum)
        return fail_checksum(scanner, frame);
    return TSB_OK;
}

/* Of sequence numbers, which wrap. */
static bool is_behind(uint32_t sequence, uint32_t other)
{
    return sequence - other > INT32_MAX;
}

static uint32_t *recent_checksum(struct record_scanner *scanner, const struct frame *frame)
{
    return &scanner->recent[frame->sequence % RECENT_RECORDS];
}

/* A repeated record is passed over. Any other is scanned again, as the one expected. */
static tsb_status out_of_sequence(struct record_scanner *scanner, const struct frame *frame)
{
    uint32_t expected = (uint32_t)scanner->totals.records;
    bool early = is_behind(expected, frame->sequence);
    bool missed = frame->sequence - scanner->first_missed < scanner->missed;
    snprintf(scanner->cause, sizeof scanner->cause,
             "corrupt: record %" PRIu32 " stands where record %" PRIu32 " should", frame->sequence,
             expected);
    if (early) {
        scanner->first_missed = expected;
        scanner->missed = frame->sequence - expected;
    }
    bool repeated = !early && !missed && frame->type != RECORD_HEADER &&
                    *recent_checksum(scanner, frame) == frame->checksum;
    if (repeated)
        use(scanner, FRAME_SIZE + (size_t)frame->size);
    else
        scanner->totals.records = frame->sequence;
    return TSB_ERR_CORRUPT;
}

tsb_status tsb_scan(struct record_scanner *scanner, struct record *record)
{
    *record = (struct record){.offset = scanner->offset};
    tsb_status status = scanner->in_stream ? TSB_OK : enter_stream(scanner);
    if (status != TSB_OK || !scanner->in_stream)
        return status;
    record->offset = scanner->offset;
    struct frame *frame = &record->frame;
    if ((status = read_record(scanner, frame)) != TSB_OK)
        return status;
    if (frame->sequence != (uint32_t)scanner->totals.records)
        return out_of_sequence(scanner, frame);

    if (frame->type == RECORD_HEADER && !scanner->totals.records) {
        scanner->totals.chain = 0;
        scanner->missed = 0;
    }
    if (frame->sequence == scanner->first_missed && scanner->missed) {
        scanner->first_missed++;
        scanner->missed--;
    }
    *recent_checksum(scanner, frame) = frame->checksum;
    record->exists = true;
    record->after_gap = scanner->successor.offset != record->offset ||
                        scanner->successor.sequence != frame->sequence;
    record->payload = cursor_over(next_bytes(scanner) + FRAME_SIZE, frame->size);
    record->totals_before = scanner->totals;
    tsb_count_frame(&scanner->totals, next_bytes(scanner));
    use(scanner, FRAME_SIZE + (size_t)frame->size);
    scanner->successor = next_place(scanner);
    scanner->in_stream = frame->type != RECORD_END && frame->type != RECORD_ABORT;
    return TSB_OK;
}

void tsb_scanner_move(struct record_scanner *scanner, struct record_place place)
{
    scanner->window.size = scanner->used = 0;
    scanner->offset = place.offset;
    scanner->totals.records = place.sequence;
    scanner->successor = place;
    scanner->in_stream = true;
    scanner->at_end = false;
}

void tsb_scanner_take_memory(struct record_scanner *scanner, struct record_scanner *other)
{
    struct bytes memory = other->window;
    other->window = scanner->window;
    scanner->window = memory;
    scanner->window.size = scanner->used = other->window.size = other->used = 0;
}

void tsb_scan_past(struct record_scanner *scanner, struct frame frame, struct record *record)
{
    frame.sequence = (uint32_t)scanner->totals.records;
    *record = (struct record){.exists = true, .offset = scanner->offset, .frame = frame};
    uint8_t bytes[FRAME_SIZE];
    tsb_store_frame(bytes, &frame);
    tsb_count_frame(&scanner->totals, bytes);
    scanner->window.size = scanner->used = 0;
    scanner->offset += FRAME_SIZE + (uint64_t)frame.size;
    scanner->successor = next_place(scanner);
}

tsb_status tsb_skip_damage(struct record_scanner *scanner)
{
    if (!scanner->lost)
        return TSB_OK;
    /* Where only the magic number is missing, a whole record may stand. */
    size_t step = scanner->in_stream;
    scanner->lost = scanner->in_stream = false;
    for (; available(scanner); step = 1) {
        use(scanner, step);
        tsb_status status = available(scanner) < FRAME_SIZE ? fill(scanner, SEARCH_STEP) : TSB_OK;
        if (status != TSB_OK || at_magic(scanner))
            return status;
        struct frame frame;
        if (available(scanner) >= FRAME_SIZE && tsb_load_frame(next_bytes(scanner), &frame)) {
            scanner->in_stream = true;
            scanner->totals.records = frame.sequence;
            break;
        }
    }
    return TSB_OK;
}
