#include "explore/offline_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "explore/node_table.h"
#include "explore/page_html.h"
#include "explore/stored_tree.h"

#include <math.h>
#include <zlib.h>

/* Sizes are of compressed data. */
enum {
    SPARE_BYTES = 100000,        /* for punctuation, and since parts are measured one by one */
    LEAST_SHARE = 40000,         /* that is of use for a run */
    WHOLE_MAPS_BYTES = 16000000, /* even where all visits are stored, maps have a limit */
    MOST_TEXT_TO_A_BYTE = 16,    /* the page must parse the text, however well it compresses */
    LEAST_BYTES_TO_A_NODE = 12,
    MOST_RUNS_TO_PAIR = 8,
    MOST_VISITS_TO_SEARCH = 50000000, /* for what the user did not ask to find */
    STORED_BINS = 2048
};

#define NO_LIMIT (SIZE_MAX / 2)

/* A file with no secret to keep needs no random nonce, and is then the same each time. */
#define NONCE "explore"

struct packing {
    struct explorer *explorer;
    struct json json;
    struct work work;
    bool is_whole;
    size_t left;  /* of the file */
    size_t share; /* what is left for the run in hand */
    size_t run;
    size_t abridged_runs, omitted_runs;
};

/* One answer to store. */
struct part {
    const char *name;
    answer_function *write;
    struct question question;
    uint64_t *detail; /* the parameter to reduce, or NULL */
    uint64_t least_detail;
    size_t room;
    bool is_essential; /* otherwise what goes wrong is stored in its place */
};

static bool append_gzip(struct buffer *out, const struct buffer *text)
{
    z_stream stream = {.next_in = (Bytef *)text->bytes, .avail_in = (uInt)text->size};
    if (text->size > INT32_MAX)
        return fail("the page would hold over 2 GB of text; serve the trace instead, without -o");
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return fail("out of memory");
    stream.avail_out = (uInt)deflateBound(&stream, text->size);
    stream.next_out = (Bytef *)buffer_room(out, stream.avail_out);
    bool done = stream.next_out && deflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->size += stream.total_out;
    deflateEnd(&stream);
    return done || fail("out of memory");
}

static bool measure(const struct buffer *text, size_t room, size_t *size)
{
    struct buffer packed = {0};
    bool done = room == NO_LIMIT || append_gzip(&packed, text);
    *size = text->size / MOST_TEXT_TO_A_BYTE;
    *size = packed.size > *size ? packed.size : *size;
    buffer_free(&packed);
    return done;
}

/* Leaves `text` empty if even the least detail does not fit. */
static bool fit_part(struct packing *packing, struct part *part, struct buffer *text, size_t *size)
{
    for (;;) {
        if (!answer_question(packing->explorer, part->write, &part->question, &packing->work,
                             text) ||
            !measure(text, part->room, size))
            return false;
        if (*size <= part->room)
            return true;
        buffer_free(text);
        if (!part->detail || *part->detail <= part->least_detail)
            return true;
        double reduced =
            (double)*part->detail * fmin(0.7, 0.9 * (double)part->room / (double)*size);
        *part->detail = (uint64_t)fmax(reduced, (double)part->least_detail);
    }
}

static void spend(struct packing *packing, size_t size)
{
    if (packing->is_whole)
        return;
    packing->left -= size < packing->left ? size : packing->left;
    packing->share -= size < packing->share ? size : packing->share;
}

static bool store_part(struct packing *packing, struct part *part)
{
    struct buffer text = {0};
    size_t size = 0;
    part->question.run = packing->run;
    if (!fit_part(packing, part, &text, &size) || !text.size) {
        buffer_free(&text);
        record_failure("there is no room for this in an offline file; open the trace with "
                       "ts-explore, without -o");
        if (!catalogue_is_sound(&packing->explorer->catalogue) || part->is_essential ||
            ends_with(failure_text(), "out of memory"))
            return false;
        text = error_answer();
        size = text.size;
        clear_failure();
    }
    spend(packing, size);
    json_include(&packing->json, part->name, &text);
    buffer_free(&text);
    return true;
}

/* That fraction of what the run has left. */
static size_t room_for(const struct packing *packing, double fraction)
{
    return packing->is_whole ? NO_LIMIT : (size_t)(fraction * (double)packing->share);
}

static bool store_plain(struct packing *packing, const char *name, answer_function *write,
                        bool is_essential)
{
    return store_part(packing, &(struct part){name, write, NEW_QUESTION, .room = packing->left,
                                              .is_essential = is_essential});
}

/* ---- The parts of a run ---- */

static bool store_matches(struct packing *packing, uint64_t visits)
{
    const struct saved_searches *searches = &packing->explorer->searches;
    bool done = true;
    const bool is_wanted = packing->explorer->has_own_searches || visits <= MOST_VISITS_TO_SEARCH;
    json_object(&packing->json, "matches");
    for (size_t i = 0; done && is_wanted && i < searches->count; i++) {
        struct part part = {searches->items[i],
                            answer_matches,
                            NEW_QUESTION,
                            &part.question.count,
                            1,
                            .room = room_for(packing, 0.1 / (double)searches->count)};
        part.question.where = (char *)searches->items[i];
        part.question.count = packing->is_whole ? MOST_WHOLE_VISITS : part.room + 1;
        done = store_part(packing, &part);
    }
    json_end_object(&packing->json);
    return done;
}

static bool store_timelines(struct packing *packing, const tsb_run *run)
{
    struct run_columns columns = {0};
    bool done = run_columns_bind(&columns, run);
    const size_t room = room_for(packing, 0.3 / (double)columns.count);
    for (size_t i = 0; done && i < columns.count; i++) {
        const struct expression *column = &columns.expressions[i];
        struct part part = {column->text, answer_timeline, NEW_QUESTION, &part.question.bins, 2,
                            .room = room};
        part.question.column = column->text;
        part.question.bins = STORED_BINS;
        /* These three only count up, and each would cost a reading of the run. */
        done =
            column->type == TSB_TEXT ||
            is_among(column->text, (const char *const[]){"visit", "parent", "iteration", NULL}) ||
            store_part(packing, &part);
    }
    run_columns_free(&columns);
    return done;
}

static bool store_map(struct packing *packing)
{
    size_t room = packing->is_whole ? WHOLE_MAPS_BYTES / packing->explorer->catalogue.run_count
                                    : room_for(packing, 0.3);
    struct part part = {"map",         answer_map,  NEW_QUESTION, &part.question.pixels,
                        FEWEST_PIXELS, .room = room};
    part.question.pixels = (uint64_t)fmax(FEWEST_PIXELS, fmin(MOST_PIXELS, 2 * sqrt((double)room)));
    return store_part(packing, &part);
}

static bool store_playback(struct packing *packing)
{
    struct part part = {"playback",
                        answer_playback,
                        NEW_QUESTION,
                        &part.question.played,
                        1,
                        .room = room_for(packing, 0.2)};
    part.question.played =
        packing->is_whole ? 8 * MOST_WHOLE_VISITS : part.room / LEAST_BYTES_TO_A_NODE + 1;
    return store_part(packing, &part);
}

static bool store_tree(struct packing *packing, uint64_t visits)
{
    struct part part = {"tree", answer_stored_tree,   NEW_QUESTION,        &part.question.count,
                        1,      room_for(packing, 1), .is_essential = true};
    part.question.count = packing->is_whole ? visits + 1 : part.room / LEAST_BYTES_TO_A_NODE + 1;
    bool done = store_part(packing, &part);
    packing->abridged_runs += part.question.count < visits;
    return done;
}

static bool store_run(struct packing *packing)
{
    struct explorer *explorer = packing->explorer;
    struct open_run *run = take_run(&explorer->open_runs, packing->run, &packing->work);
    if (!run)
        return false;
    /* No other run is taken meanwhile, so this one stays open. */
    give_back_run(&explorer->open_runs, run);
    const uint64_t visits = run_index_extent(run->index)->visits;
    struct json *json = &packing->json;
    json_object(json, NULL);
    bool done = store_plain(packing, "run", answer_run, true) &&
                store_plain(packing, "findings", answer_findings, false) &&
                store_matches(packing, visits);
    json_object(json, "timelines");
    done = done && (packing->is_whole || store_timelines(packing, &run->cursor->run));
    json_end_object(json);
    done = done && store_map(packing) && store_playback(packing) && store_tree(packing, visits);
    json_end_object(json);
    return done;
}

/* ---- The file ---- */

static bool store_runs(struct packing *packing)
{
    const struct catalogue *catalogue = &packing->explorer->catalogue;
    bool done = true;
    json_array(&packing->json, "stored");
    for (packing->run = 0; done && packing->run < catalogue->run_count; packing->run++) {
        size_t even = packing->left / (catalogue->run_count - packing->run);
        packing->share = even > LEAST_SHARE ? even : LEAST_SHARE;
        bool has_visits = !catalogue->runs[packing->run].totals_only;
        if (has_visits && packing->left >= LEAST_SHARE) {
            done = store_run(packing);
        } else {
            json_null(&packing->json, NULL);
            packing->omitted_runs += has_visits;
        }
    }
    json_end_array(&packing->json);
    return done;
}

static bool store_partings(struct packing *packing)
{
    const struct catalogue *catalogue = &packing->explorer->catalogue;
    const size_t count = catalogue->run_count, room = packing->left / 20;
    const size_t reach = count > MOST_RUNS_TO_PAIR ? 1 : count, floor = packing->left - room;
    bool done = true;
    json_object(&packing->json, "partings");
    for (size_t a = 0; done && a < count && packing->left > floor; a++)
        for (size_t b = a + 1; done && b < count && b - a <= reach; b++) {
            char name[2 * sizeof "18446744073709551615"];
            snprintf(name, sizeof name, "%zu,%zu", a, b);
            struct part part = {name, answer_parting, NEW_QUESTION, .room = NO_LIMIT};
            part.question.other = b;
            packing->run = a;
            done = store_part(packing, &part);
        }
    json_end_object(&packing->json);
    return done;
}

static bool store_all(struct packing *packing)
{
    packing->share = packing->left;
    struct part list = {"runs",
                        answer_runs,
                        NEW_QUESTION,
                        &list.question.count,
                        1,
                        room_for(packing, 0.2),
                        .is_essential = true};
    list.question.count = packing->explorer->catalogue.run_count;
    json_object(&packing->json, NULL);
    bool done = store_part(packing, &list) && store_partings(packing) && store_runs(packing);
    json_end_object(&packing->json);
    return done;
}

static bool is_small(const struct catalogue *catalogue)
{
    uint64_t visits = 0;
    for (size_t i = 0; i < catalogue->run_count && visits <= MOST_WHOLE_VISITS; i++)
        visits += catalogue->runs[i].totals_only ? 0 : catalogue->runs[i].result.visits;
    return visits <= MOST_WHOLE_VISITS;
}

static void tell_of_losses(const struct packing *packing)
{
    if (packing->abridged_runs)
        notice("the input has over %d visits, so the file holds only the heaviest subtrees of %zu "
               "run%s; without -o, ts-explore shows every node",
               MOST_WHOLE_VISITS, packing->abridged_runs, plural(packing->abridged_runs));
    if (packing->omitted_runs)
        notice("there was no room for the last %zu run%s; choose some with ts-filter",
               packing->omitted_runs, plural(packing->omitted_runs));
}

bool write_offline_file(struct tool *tool, struct explorer *explorer)
{
    struct packing packing = {explorer, .is_whole = is_small(&explorer->catalogue)};
    struct buffer data = {0}, html = {0};
    if (!append_page(&html, NONCE, &data) || !json_begin(&packing.json)) {
        buffer_free(&html);
        return false;
    }
    /* Base 64 makes four bytes of three. */
    packing.left =
        packing.is_whole ? NO_LIMIT : (MOST_FILE_BYTES - html.size) / 4 * 3 - SPARE_BYTES;
    html.size = 0;
    bool done = store_all(&packing);
    done = json_finish(&packing.json) && done;
    done = catalogue_is_sound(&explorer->catalogue) && done &&
           append_gzip(&data, &packing.json.text) && append_page(&html, NONCE, &data) &&
           output_bytes(tool, html.bytes, html.size);
    if (done)
        tell_of_losses(&packing);
    buffer_free(&packing.json.text);
    buffer_free(&data);
    buffer_free(&html);
    return done;
}
