/* Numbers to and from text, against the C library. */
#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef fail
#include <cmocka.h>

enum { TRIALS = 50000 };

static const char *shown(double value)
{
    static char text[NUMBER_ROOM + 1];
    *put_real(text, value) = '\0';
    return text;
}

static void integers_match_printf(void **state)
{
    (void)state;
    for (uint64_t power = 1, places = 0; places < 20; places++, power *= 10) {
        const uint64_t values[] = {power - 1, power, power + 1, power * 9, -power};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            char wanted[NUMBER_ROOM], got[NUMBER_ROOM];
            snprintf(wanted, sizeof wanted, "%" PRIu64, values[i]);
            *put_unsigned(got, values[i]) = '\0';
            assert_string_equal(wanted, got);
            snprintf(wanted, sizeof wanted, "%" PRId64, (int64_t)values[i]);
            *put_integer(got, (int64_t)values[i]) = '\0';
            assert_string_equal(wanted, got);
        }
    }
}

static void reals_are_spelt_plainly(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "0"},
                 {26, "26"},
                 {-0.5, "-0.5"},
                 {0.1, "0.1"},
                 {1e-4, "0.0001"},
                 {1.5e-5, "1.5e-05"},
                 {1e-7, "1e-07"},
                 {1e-20, "1e-20"},
                 {1e22, "1e+22"},
                 {0x1p53, "9007199254740992"},
                 {NAN, "NA"},
                 {INFINITY, "Inf"},
                 {-INFINITY, "-Inf"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(cases[i].text, shown(cases[i].value));
}

static void check_round_trip(double value)
{
    const char *text = shown(value);
    double parsed = 0;
    assert_true(strtod(text, NULL) == value);
    assert_true(parse_real(text, &parsed) && parsed == value);
}

static void reals_are_the_shortest_that_read_back(void **state)
{
    (void)state;
    struct random random = random_from(1, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        double value = ldexp(1 + random_real(&random), (int)random_below(&random, 92) - 45);
        if (trial % 2)
            value = (double)random_below(&random, 100000) / pow(10, trial % 13);
        char wanted[NUMBER_ROOM];
        for (int digits = 15; digits == 15 || strtod(wanted, NULL) != value; digits++)
            snprintf(wanted, sizeof wanted, "%.*g", digits, value);
        assert_string_equal(wanted, shown(value));
        check_round_trip(-value);
    }
}

static void powers_of_two_and_their_neighbours_read_back(void **state)
{
    (void)state;
    for (int exponent = -1073; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        check_round_trip(power);
        check_round_trip(nextafter(power, 0));
        check_round_trip(nextafter(power, INFINITY));
    }
}

static void long_decimals_round_as_strtod_does(void **state)
{
    (void)state;
    struct random random = random_from(2, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[NUMBER_ROOM] = {0};
        size_t length = 2 + random_below(&random, 22);
        for (size_t i = 0; i < length; i++)
            text[i] = (char)('0' + random_below(&random, 10));
        text[random_below(&random, length)] = '.';
        double parsed = 0;
        assert_true(parse_real(text, &parsed) && parsed == strtod(text, NULL));
    }
    double tie = 0;
    assert_true(parse_real("4503599627370497.5", &tie) && tie == 4503599627370498.0);
    assert_true(parse_real("4503599627370496.5", &tie) && tie == 4503599627370496.0);
}

static void what_is_no_number_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",   "-",    ".",   " 1",  "1 ",    "1x",  "1e",
                                        "e5", "0x10", "inf", "nan", "1e999", "--1", "1,5"};
    double real;
    int64_t integer;
    uint64_t count;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(parse_real(texts[i], &real) || parse_integer(texts[i], &integer) ||
                     parse_unsigned(texts[i], &count));
    assert_true(parse_unsigned("18446744073709551615", &count) && count == UINT64_MAX);
    assert_false(parse_unsigned("18446744073709551616", &count) || parse_unsigned("-1", &count));
    assert_true(parse_integer("-9223372036854775808", &integer) && integer == INT64_MIN);
    assert_false(parse_integer("9223372036854775808", &integer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_printf),
        cmocka_unit_test(reals_are_spelt_plainly),
        cmocka_unit_test(reals_are_the_shortest_that_read_back),
        cmocka_unit_test(powers_of_two_and_their_neighbours_read_back),
        cmocka_unit_test(long_decimals_round_as_strtod_does),
        cmocka_unit_test(what_is_no_number_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
