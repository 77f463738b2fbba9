/* Buffers, dictionaries, failures, labels, lines, options, control groups and ordered jobs. */
#include "base/memory.h"
#include "base/ordered_jobs.h"
#include "base/platform.h"
#include "base/random.h"
#include "base/source.h"
#include "cli/labels.h"
#include "cli/options.h"
#include "stat/stat.h"
#include "table/tsv.h"

#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#undef fail
#include <cmocka.h>

static int forget_failure(void **state)
{
    (void)state;
    clear_failure();
    return 0;
}

static void the_first_failure_stands_on_one_line(void **state)
{
    (void)state;
    record_failure("bad '%s'", "a\nb\033\xff\xc3\xa9");
    record_failure("later");
    record_place("file:%d", 3);
    assert_string_equal("file:3: bad 'a\\nb\\x1b\\xff\xc3\xa9'", failure_text());
}

static void a_long_failure_keeps_its_remedy(void **state)
{
    (void)state;
    record_failure("bad '%100000s'; remedy", "x");
    assert_in_range(strlen(failure_text()), 100, 600);
    assert_non_null(strstr(failure_text(), "x'; remedy"));
}

static void impossible_sizes_fail_and_change_nothing(void **state)
{
    (void)state;
    int *array = NULL;
    size_t capacity = 0;
    assert_true(grow_array(&array, &capacity, 100, sizeof *array) && array[99] == 0);
    assert_false(grow_array(&array, &capacity, SIZE_MAX / 2, sizeof *array));
    assert_int_equal(100, capacity);
    assert_string_equal("out of memory", failure_text());
    free(array);

    struct buffer buffer = {0};
    buffer_printf(&buffer, "%5000d", 7);
    assert_int_equal(5000, strlen(buffer_text(&buffer)));
    assert_null(buffer_room(&buffer, SIZE_MAX - 1));
    buffer_append_text(&buffer, "more");
    assert_true(buffer.failed && !*buffer_text(&buffer));
    buffer_free(&buffer);
}

static void a_dictionary_numbers_texts_in_order(void **state)
{
    (void)state;
    enum { TEXTS = 20000 };
    struct dictionary dictionary = {0};
    assert_true(dictionary_find(&dictionary, "") == NOT_IN_DICTIONARY);
    for (size_t i = 0, number = 0; i < 2 * TEXTS; i++) {
        char text[32];
        snprintf(text, sizeof text, "state %zu", i % TEXTS);
        assert_true(dictionary_add(&dictionary, text, &number) && number == i % TEXTS);
        assert_int_equal(number, dictionary_find(&dictionary, text));
        assert_string_equal(text, dictionary_text(&dictionary, number));
    }
    assert_true(dictionary_find(&dictionary, "state") == NOT_IN_DICTIONARY);
    dictionary_free(&dictionary);
}

static void labels_never_collide(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"a", "a"},       {"a-2", "a-2"}, {"a", "a-3"},
                                           {"a-3", "a-3-2"}, {"a", "a-4"},   {"", "run"}};
    struct labels labels = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(cases[i][1], unique_label(&labels, cases[i][0]));
    for (int i = 1; i < 181440; i++)
        assert_non_null(unique_label(&labels, "b"));
    assert_string_equal("b-181440", unique_label(&labels, "b"));
    labels_free(&labels);
}

static void any_text_survives_a_cell(void **state)
{
    (void)state;
    static const char alphabet[] = "\t\n\r\\\"'#=+-@ NAnatx41\xc3\xa9\xff";
    struct random random = random_from(3, 0);
    for (int trial = 0; trial < 100000; trial++) {
        char text[8] = {0}, cell[64];
        for (size_t i = random_below(&random, sizeof text - 1) + 1; i-- > 0;)
            text[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
        *tsv_put_text(cell, text) = '\0';
        assert_true(strlen(cell) <= tsv_text_room(strlen(text)));
        assert_false(strpbrk(cell, "\t\n\r\"'#\xff") || strchr("=@ ", *cell) ||
                     tsv_is_missing(cell));
        tsv_restore_text(cell);
        assert_string_equal(text, cell);
    }
}

static void lines_end_in_any_way_at_any_offset(void **state)
{
    (void)state;
    enum { LINES = 400000 };
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    char path[] = "/tmp/tsb-lines-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    struct random random = random_from(4, 0);
    fputs("\xef\xbb\xbf", file);
    for (int i = 1; i <= LINES; i++)
        fprintf(file, "%d%s", i, i < LINES ? endings[random_below(&random, 3)] : "");
    fclose(file);
    struct source *source = source_open(path);
    unlink(path);
    size_t length;
    for (const char *line; (line = source_line(source, &length));) {
        assert_int_equal(source_line_number(source), strtol(line, NULL, 10));
        assert_int_equal(strlen(line), length);
    }
    assert_int_equal(LINES, source_line_number(source));
    assert_false(has_failed());
    source_close(source);
}

static uint64_t parsed(option_parser *parse, const char *text)
{
    uint64_t value = 0;
    return parse(&(struct option_spec){.target = &value, .least = 1}, text) ? value : 0;
}

static void counts_and_sizes_take_suffixes(void **state)
{
    (void)state;
    assert_int_equal(1000000, parsed(option_count, "1e6"));
    assert_int_equal(1100, parsed(option_count, "1.1k"));
    assert_int_equal(3000000000, parsed(option_count, "3G"));
    assert_int_equal(UINT64_MAX, parsed(option_count, "18446744073709551615"));
    assert_int_equal(512 << 20, parsed(option_bytes, "512M"));
    assert_int_equal(UINT64_C(4) << 30, parsed(option_bytes, "4GiB"));
    static const char *const bad[] = {"", "1.5", "-1", "5x", "k", "5kB", "1e30", "1,000"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(0, parsed(option_count, bad[i]));
}

static void bstar_solves_its_equation(void **state)
{
    (void)state;
    assert_true(fabs(effective_branching(6, 2) - 1.7913) < 1e-4);
    assert_true(fabs(effective_branching(53, 5) - 1.9167) < 1e-4);
    assert_true(fabs(effective_branching(73, 12) - 1.2585) < 1e-4);
    assert_true(effective_branching(364, 5) == 3);
    assert_true(effective_branching(1000001, 1000000) == 1);
    assert_true(isnan(effective_branching(0, 0)));
}

/* ---- Control groups, in a mock tree ---- */

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

/* `files` are paths and contents in turn, and end with NULL. */
static void check_resources(unsigned cores, uint64_t memory, const char *const *files)
{
    char root[] = "/tmp/cgroups-XXXXXX", path[200];
    assert_non_null(mkdtemp(root));
    unsigned all_cores = usable_cores(root);
    for (; *files; files += 2) {
        snprintf(path, sizeof path, "%s/%s", root, files[0]);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path, 0700);
        }
        FILE *file = fopen(path, "w");
        assert_true(file && fputs(files[1], file) >= 0 && fclose(file) == 0);
    }
    assert_int_equal(usable_cores(root), cores < all_cores ? cores : all_cores);
    assert_int_equal(usable_memory(root), memory);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void every_control_group_above_the_process_limits_it(void **state)
{
    (void)state;
    // clang-format off
    check_resources(1, 9000 - (8000 - 1000 - 2000), (const char *[]){
        "proc/self/cgroup", "0::/job/step\n",
        "sys/fs/cgroup/job/cpu.max", "50000 100000\n",
        "sys/fs/cgroup/job/memory.max", "9000\n",
        "sys/fs/cgroup/job/memory.current", "8000\n",
        "sys/fs/cgroup/job/memory.stat", "file 3500\ninactive_file 1000\nactive_file 2000\n",
        "sys/fs/cgroup/job/step/cpu.max", "max 100000\n",
        "sys/fs/cgroup/job/step/memory.max", "6000\n",
        "sys/fs/cgroup/job/step/memory.current", "100\n", NULL});
    check_resources(1, 9000 - (5000 - 700), (const char *[]){
        "proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/a/b\n3:memory:/unmounted\n0::/\n",
        "sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "200000\n",
        "sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "200000\n",
        "sys/fs/cgroup/cpu/a/b/cpu.cfs_quota_us", "-1\n",
        "sys/fs/cgroup/cpu/a/b/cpu.cfs_period_us", "100000\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n",
        "sys/fs/cgroup/memory/memory.usage_in_bytes", "5000\n",
        "sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 700\n", NULL});
    check_resources(2, 0, (const char *[]){
        "proc/self/cgroup", "0::/\n",
        "sys/fs/cgroup/cpu.max", "150000 100000\n",
        "sys/fs/cgroup/memory.max", "4096\n",
        "sys/fs/cgroup/memory.current", "8192\n", NULL});
    check_resources(UINT32_MAX, 7 << 10, (const char *[]){
        "proc/meminfo", "MemFree: 1 kB\nMemAvailable:      7 kB\n",
        "proc/self/cgroup", "0::/\n",
        "sys/fs/cgroup/cpu.max", "max 100000\n",
        "sys/fs/cgroup/memory.max", "max\n", NULL});
    // clang-format on
}

/* ---- Ordered jobs ---- */

struct numbered_result {
    struct job_result result;
    size_t job, part;
};

static void free_result(struct job_result *result)
{
    free(result);
}

/* The results claim to be large, so that jobs have to wait for the reader. */
static void pass_parts(const struct job *job, void *context)
{
    (void)context;
    for (size_t part = 0; part < job->number % 4; part++) {
        struct numbered_result *passed = allocate(1, sizeof *passed);
        *passed =
            (struct numbered_result){{NULL, job->number << 10, free_result}, job->number, part};
        if (!job_pass(job, &passed->result))
            return;
    }
}

static void results_come_in_the_order_of_their_jobs(void **state)
{
    (void)state;
    struct ordered_jobs *jobs = jobs_start(3, pass_parts, NULL);
    assert_null(jobs_take(jobs));
    jobs_add(jobs, 5000);
    for (size_t job = 0; job < 3000; job++) {
        size_t part = 0;
        for (struct job_result *result; (result = jobs_take(jobs)); free(result)) {
            assert_int_equal(((struct numbered_result *)result)->job, job);
            assert_int_equal(((struct numbered_result *)result)->part, part++);
        }
        assert_int_equal(part, job % 4);
    }
    assert_int_equal(jobs_pending(jobs), 2000);
    jobs_stop(jobs);
}

#define TEST(name) cmocka_unit_test_setup(name, forget_failure)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_first_failure_stands_on_one_line),
                                       TEST(a_long_failure_keeps_its_remedy),
                                       TEST(impossible_sizes_fail_and_change_nothing),
                                       TEST(a_dictionary_numbers_texts_in_order),
                                       TEST(labels_never_collide),
                                       TEST(any_text_survives_a_cell),
                                       TEST(lines_end_in_any_way_at_any_offset),
                                       TEST(counts_and_sizes_take_suffixes),
                                       TEST(every_control_group_above_the_process_limits_it),
                                       TEST(results_come_in_the_order_of_their_jobs),
                                       TEST(bstar_solves_its_equation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
