#include "import/post_order.h"

#include "base/scratch.h"
#include "base/text.h"
#include "import/log_values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 8 << 10, PAGES = 256, MOST_UNRETURNED = 1 << 20 };

#define NO_ROW UINT64_MAX

/* ---- The file of rows ---- */

struct row_page {
    uint64_t number;
    bool is_changed;
    char bytes[PAGE_BYTES];
};

/* Each page has one place in memory, and goes to the file when another needs that place. */
static struct row_page *page_at(struct post_order *post, uint64_t number)
{
    struct row_page *page = &post->pages[number % PAGES];
    if (page->number == number)
        return page;
    if (page->is_changed && !post->file && !(post->file = scratch_open()))
        return NULL;
    bool ok = !page->is_changed ||
              (fseeko(post->file, (off_t)(page->number * PAGE_BYTES), SEEK_SET) == 0 &&
               fwrite(page->bytes, PAGE_BYTES, 1, post->file) == 1);
    if (ok && number * PAGE_BYTES < post->size)
        ok = fseeko(post->file, (off_t)(number * PAGE_BYTES), SEEK_SET) == 0 &&
             fread(page->bytes, PAGE_BYTES, 1, post->file) == 1;
    page->number = number;
    page->is_changed = false;
    return ok || scratch_failed() ? page : NULL;
}

enum direction { LOAD, STORE };

static bool transfer(struct post_order *post, enum direction direction, uint64_t offset, void *data,
                     size_t size)
{
    for (char *bytes = data; size;) {
        struct row_page *page = page_at(post, offset / PAGE_BYTES);
        if (!page)
            return false;
        size_t start = offset % PAGE_BYTES;
        size_t part = size < PAGE_BYTES - start ? size : PAGE_BYTES - start;
        if (direction == STORE)
            memcpy(page->bytes + start, bytes, part);
        else
            memcpy(bytes, page->bytes + start, part);
        page->is_changed |= direction == STORE;
        bytes += part;
        offset += part;
        size -= part;
    }
    return true;
}

/* In the file, this comes before each row's fields. */
struct row_header {
    uint64_t next; /* the row that was entered after this one, or NO_ROW */
    int32_t step;  /* from this row's depth to that one's */
    uint32_t size;
    uint64_t line;
};

/* A field is a byte of these flags, and then any text with its NUL. */
enum { IS_PRESENT = 1, IS_TEXT = 2, HAS_TEXT = 4 };

static bool pack_row(const struct log_fields *fields, struct buffer *row)
{
    row->size = 0;
    for (size_t i = 0; i < fields->names.count; i++) {
        const struct log_field *field = &fields->items[i];
        buffer_append_char(row, (char)(field->present * IS_PRESENT | field->is_text * IS_TEXT |
                                       (field->text ? HAS_TEXT : 0)));
        if (field->text)
            buffer_append(row, field->text, strlen(field->text) + 1);
    }
    return !row->failed;
}

static void unpack_row(const struct buffer *row, struct log_fields *fields)
{
    const char *at = row->bytes, *end = at + row->size;
    for (size_t i = 0; i < fields->names.count; i++) {
        struct log_field *field = &fields->items[i];
        int flags = at < end ? *at++ : 0;
        field->present = flags & IS_PRESENT;
        field->is_text = flags & IS_TEXT;
        field->text = flags & HAS_TEXT ? at : NULL;
        at += field->text ? strlen(at) + 1 : 0;
    }
}

static bool load_row(struct post_order *post, uint64_t offset, struct row_header *header,
                     struct log_fields *fields)
{
    post->row.size = 0;
    if (!transfer(post, LOAD, offset, header, sizeof *header) ||
        !buffer_room(&post->row, header->size) ||
        !transfer(post, LOAD, offset + sizeof *header, post->row.bytes, header->size))
        return false;
    post->row.size = header->size;
    unpack_row(&post->row, fields);
    return true;
}

/* ---- Rows as they return ---- */

static const char *parent_id_of(const struct post_order *post, const struct siblings *siblings)
{
    return post->parent_ids.bytes + siblings->parent_id;
}

static struct siblings *deepest(const struct post_order *post)
{
    return post->open_count ? &post->open[post->open_count - 1] : NULL;
}

/* What places a row in the tree. An id that the row lacks is "". */
struct returned {
    uint64_t depth;
    const char *id, *parent_id;
    bool is_root;
};

/* The costs are read only so that a bad one is refused on its own line. */
static bool read_returned(struct log_rows *rows, struct log_fields *fields,
                          struct run_builder *builder, struct returned *row)
{
    double g, other;
    if (!read_count_field(fields, ROLE_DEPTH, &row->depth) ||
        !read_real_field(fields, ROLE_G, &g) || !read_real_field(fields, ROLE_H, &other) ||
        !read_real_field(fields, ROLE_F, &other) ||
        !rows_read_ids(rows, fields, builder, &row->id, &row->parent_id))
        return false;
    if (row->depth == NO_COUNT && (fields_have(fields, ROLE_DEPTH) || !*row->id))
        return fail("with --order post, every row needs a depth, or every row an id and a parent");
    const char *parent = row->parent_id;
    bool lacks_parent = !*parent || (means_no_parent(parent) && strcmp(parent, "0") != 0);
    if (row->depth == NO_COUNT)
        row->is_root = lacks_parent || strcmp(parent, row->id) == 0;
    else
        row->is_root = row->depth == 0 || (row->depth == 1 && g == 0) ||
                       (lacks_parent && *row->id && fields_have(fields, ROLE_PARENT)) ||
                       (fields->counts_plies && fields_have(fields, ROLE_ACTION) &&
                        !fields_text(fields, ROLE_ACTION));
    return true;
}

static bool refuse_order(const struct siblings *waiting)
{
    return fail("this row cannot have returned yet, since the parent of the row on line %" PRIu64
                " has not; --order post needs each row straight after its last child's",
                waiting->line);
}

/* Takes the row's children, if it has any, off the open ones. */
static bool take_children(struct post_order *post, const struct returned *row,
                          struct siblings *children)
{
    const struct siblings *top = deepest(post);
    children->count = 0;
    if (!top)
        return true;
    const char *parent = parent_id_of(post, top);
    bool is_named = strcmp(parent, row->id) == 0;
    if (row->depth == NO_COUNT ? top->are_roots || !is_named : top->depth <= row->depth)
        return true;
    if (row->depth != NO_COUNT && (top->depth > row->depth + 1 || (*parent && !is_named)))
        return refuse_order(top);
    *children = *top;
    post->parent_ids.size = top->parent_id;
    post->open_count--;
    return true;
}

/* The open siblings that the row joins, which may be new and empty. NULL on failure. */
static struct siblings *siblings_of(struct post_order *post, const struct returned *row,
                                    uint64_t line)
{
    struct siblings *top = deepest(post);
    if (top) {
        bool shares_parent = (top->are_roots && row->is_root) ||
                             strcmp(parent_id_of(post, top), row->parent_id) == 0;
        bool joins = row->depth == NO_COUNT ? shares_parent && top->are_roots == row->is_root
                                            : top->depth == row->depth;
        if (joins ? !shares_parent : row->is_root && row->depth == NO_COUNT)
            return refuse_order(top), NULL;
        if (joins)
            return top;
    }
    if (!RESERVE(post->open, post->open_capacity, post->open_count + 1))
        return NULL;
    post->open[post->open_count++] = (struct siblings){.first = post->size,
                                                       .line = line,
                                                       .depth = row->depth,
                                                       .parent_id = post->parent_ids.size,
                                                       .are_roots = row->is_root && !top};
    buffer_append(&post->parent_ids, row->parent_id, strlen(row->parent_id) + 1);
    return post->parent_ids.failed ? NULL : deepest(post);
}

static bool store_row(struct post_order *post, const struct returned *row, uint64_t line)
{
    struct siblings children, *siblings;
    if (!take_children(post, row, &children) || !(siblings = siblings_of(post, row, line)))
        return false;
    uint64_t offset = post->size;
    struct row_header link = {.next = offset, .step = -siblings->last_depth};
    struct row_header header = {children.count ? children.first : NO_ROW, 1,
                                (uint32_t)post->next_row.size, line};
    if (siblings->count++ &&
        !transfer(post, STORE, siblings->last, &link, offsetof(struct row_header, size)))
        return false;
    siblings->last = children.count ? children.last : offset;
    siblings->last_depth = children.count ? children.last_depth + 1 : 0;
    if (siblings->last_depth > (int32_t)TSB_MAX_DEPTH)
        return fail("the depth is over %u, the most that a trace holds", TSB_MAX_DEPTH);
    if (!transfer(post, STORE, offset, &header, sizeof header))
        return false;
    post->size += sizeof header;
    if (!transfer(post, STORE, post->size, post->next_row.bytes, header.size))
        return false;
    post->size += header.size;
    if (siblings->are_roots)
        post->after_root = post->size;
    return true;
}

static bool begin_file(struct post_order *post)
{
    if (!post->pages && !(post->pages = allocate(PAGES, sizeof *post->pages)))
        return false;
    /* Only the pages that the last run used, so that a small run touches little memory. */
    for (size_t i = 0; i < PAGES && i * PAGE_BYTES < post->size; i++) {
        post->pages[i].number = i;
        post->pages[i].is_changed = false;
    }
    post->size = post->after_root = post->parent_ids.size = post->run.size = 0;
    return true;
}

bool post_order_add(struct post_order *post, struct log_rows *rows, struct log_fields *fields,
                    struct run_builder *builder, uint64_t line)
{
    const char *run = fields_text(fields, ROLE_RUN);
    struct returned row;
    if (fields->posthoc || fields->thread ||
        !(fields_have(fields, ROLE_DEPTH) || fields_have(fields, ROLE_PARENT)))
        return fail("--order post is for one thread's rows, with depths or with ids and parents%s",
                    fields->thread ? "; if the threads do not mix, --ignore their column" : "");
    if (!pack_row(fields, &post->next_row))
        return false;
    if (post->open_count && run && strcmp(run, buffer_text(&post->run)) != 0) {
        if (!post_order_end_run(post, rows, fields, builder))
            return false;
        unpack_row(&post->next_row, fields);
    }
    if (!post->open_count) {
        if (!begin_file(post))
            return false;
        buffer_append_text(&post->run, run ? run : "");
    }
    return !post->run.failed && read_returned(rows, fields, builder, &row) &&
           store_row(post, &row, line);
}

/* ---- The end of a run ---- */

/* One tree, whose top row does not show itself to be a root, is whole if it starts from a game's
 * later ply or hangs from a parent 0. */
static void find_doubtful_root(struct post_order *post, const struct log_fields *fields)
{
    struct siblings *top = &post->open[0];
    if (post->open_count > 1 || top->count > 1 || top->are_roots || !top->last_depth)
        return;
    top->are_roots = top->depth == NO_COUNT
                         ? strcmp(parent_id_of(post, top), "0") == 0
                         : fields->counts_plies && !fields_have(fields, ROLE_ACTION) &&
                               !fields_have(fields, ROLE_PARENT);
    if (top->are_roots)
        notice("the last row, on line %" PRIu64 ", is taken for the root", top->line);
}

/* Without depths, rows that are out of order look like a log that was cut short, except that the
 * parents that they wait for do have rows. */
static bool check_parents_absent(struct post_order *post, struct log_rows *rows,
                                 struct log_fields *fields, struct run_builder *builder)
{
    const size_t start = post->open[0].are_roots;
    struct dictionary awaited = {0};
    size_t at = 0;
    bool ok = true;
    for (size_t i = start; ok && i < post->open_count; i++)
        ok = dictionary_add(&awaited, parent_id_of(post, &post->open[i]), &at) &&
             (at == i - start || refuse_order(&post->open[i - 1]) ||
              fail_in("line %" PRIu64, post->open[i].line));
    struct row_header header = {0};
    for (uint64_t offset = post->after_root; ok && offset < post->size;
         offset += sizeof header + header.size) {
        const char *id, *parent;
        ok = load_row(post, offset, &header, fields) &&
             rows_read_ids(rows, fields, builder, &id, &parent);
        if (ok && (at = dictionary_find(&awaited, id)) != NOT_IN_DICTIONARY)
            ok = fail("line %" PRIu64 ": the row's parent, '%.60s', is on line %" PRIu64
                      "; --order post needs each row straight after its last child's, and depths "
                      "if ids repeat",
                      post->open[start + at].line, id, header.line);
    }
    dictionary_free(&awaited);
    return ok;
}

/* Adds visits, at the depths from `depth` to just above `end`, for calls that never returned. Of
 * those nothing is known but the run and the iteration, which a row below them gives. */
static bool add_unreturned(struct post_order *post, const struct siblings *below,
                           struct log_rows *rows, struct log_fields *fields,
                           struct run_builder *builder, uint64_t depth, uint64_t end)
{
    struct row_header header;
    if (end > MOST_UNRETURNED)
        return fail("line %" PRIu64 ": over %d of the row's ancestors have no row", below->line,
                    MOST_UNRETURNED);
    if (!load_row(post, below->first, &header, fields))
        return false;
    for (struct log_field *field = fields->items; field < fields->items + fields->names.count;
         field++)
        if (field->role != ROLE_RUN && field->role != ROLE_ITERATION) {
            field->text = NULL;
            field->is_text = false;
        }
    for (rows->depth = (uint32_t)depth; rows->depth < end; rows->depth++)
        if (!rows_add(rows, fields, builder))
            return fail_in("line %" PRIu64, header.line);
    return true;
}

static bool add_siblings(struct post_order *post, const struct siblings *siblings,
                         struct log_rows *rows, struct log_fields *fields,
                         struct run_builder *builder)
{
    struct row_header header;
    for (uint64_t offset = siblings->first; offset != NO_ROW; offset = header.next) {
        if (!load_row(post, offset, &header, fields))
            return false;
        if (!rows_add(rows, fields, builder))
            return fail_in("line %" PRIu64, header.line);
        rows->depth += (uint32_t)header.step;
    }
    return true;
}

bool post_order_end_run(struct post_order *post, struct log_rows *rows, struct log_fields *fields,
                        struct run_builder *builder)
{
    if (!post->open_count)
        return true;
    find_doubtful_root(post, fields);
    const struct siblings *top = &post->open[0];
    bool has_depths = top->depth != NO_COUNT, is_whole = deepest(post)->are_roots;
    if (!is_whole && !has_depths && !check_parents_absent(post, rows, fields, builder))
        return false;
    uint64_t root_depth = top->are_roots ? top->depth : 0, above = 0;
    if (!rows->is_reordered) {
        /* Only the top row shows which columns are costs. */
        if (!load_row(post, top->first, &(struct row_header){0}, fields))
            return false;
        fields_adopt_costs(fields, 0);
        builder->to_come |= fields_promise(fields);
    }
    rows->is_reordered = true;
    for (const struct siblings *siblings = top; siblings <= deepest(post); siblings++) {
        uint64_t depth = has_depths ? siblings->depth - root_depth : above + !siblings->are_roots;
        if (!add_unreturned(post, siblings, rows, fields, builder, above, depth) ||
            !add_siblings(post, siblings, rows, fields, builder))
            return false;
        above = depth;
    }
    post->open_count = 0;
    if (is_whole)
        return true;
    builder->run.result.ending = TSB_INTERRUPTED;
    builder->run.result.reason = "the log ends before its root returns";
    notice("%s: the log ends before its root returns, so the run is marked as interrupted, and "
           "calls that have no row are visits without values%s",
           builder->run.label,
           has_depths ? "" : "; below those, the depths are only the least that are possible");
    return true;
}

void post_order_free(struct post_order *post)
{
    if (post->file)
        fclose(post->file);
    free(post->open);
    free(post->pages);
    buffer_free(&post->parent_ids);
    buffer_free(&post->run);
    buffer_free(&post->row);
    buffer_free(&post->next_row);
}
