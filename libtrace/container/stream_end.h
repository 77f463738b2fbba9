/* The record that ends a stream. Besides totals, it says where the stream and its index begin, so
 * the streams of a file can be found from its end. */
#ifndef TSB_CONTAINER_STREAM_END_H
#define TSB_CONTAINER_STREAM_END_H

#include "container/byte_source.h"
#include "container/frame.h"

/* Places count from the first byte of the stream. */
struct stream_end {
    struct stream_totals totals;
    uint64_t offset;           /* of this record; 0 in a stream that does not say */
    struct record_place index; /* of the last index record; its offset is 0 if there is none */
};

void tsb_put_stream_end(struct bytes *out, const struct stream_end *end);
void tsb_get_stream_end(struct cursor *cursor, struct stream_end *end);

struct stream_extent {
    uint64_t start;
    struct stream_end end;
};

/* The streams that can be found from the end of a file. Start from {0}; free extents.bytes. */
struct stream_list {
    bool searched;
    bool ends_whole;      /* the file's last record is an end record */
    struct bytes extents; /* of struct stream_extent, from the last stream back */
};

/* Searches once, in a source that can seek. It fails only for memory or input. */
tsb_status tsb_find_streams(struct stream_list *list, struct byte_source *source);

/* The stream that begins there, or NULL. Ask in the order of the file. */
const struct stream_extent *tsb_stream_at(struct stream_list *list, uint64_t start);

#endif
