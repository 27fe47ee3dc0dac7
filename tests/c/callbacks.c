/* On long or wide input every estimator keeps calling back, and stops soon once it is cancelled.
 * Each runs on one thread of a child, which a timer kills after too much processor time in silence. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"

enum { LONG_ROWS = 400000, WIDE_ROWS = 3000, WIDTH = 1000, REFUSED = 3 };
enum { LONGEST_SILENCE_MS = 500, CANCEL_AFTER_MS = 1000 };

typedef enum { LONG, MANY_MARKERS, MANY_HORIZONS } shape;
static const char *const shape_names[] = {"long", "many markers", "many horizons"};

/* What makes many markers or horizons cost their square, where the estimator offers it. */
static const char *const costly_options[][2] = {{"", ""}, {"compare", "all"}, {"simultaneous", "true"}};

static void allow_silence(void) {
    struct itimerval timer = {.it_value = {0, LONGEST_SILENCE_MS * 1000}};
    MUST(setitimer(ITIMER_PROF, &timer, NULL));
}

static int32_t watch(double fraction, void *start) {
    (void)fraction;
    allow_silence();
    return clock() - *(clock_t *)start > CLOCKS_PER_SEC / 1000 * CANCEL_AFTER_MS;
}

static survroc_dataset *with_many_markers(const cohort *patients, const recipe *how) {
    survroc_builder *builder;
    survroc_dataset *data;
    double risks[WIDE_ROWS];
    MUST(cohort_builder(patients, how, &builder, &err));
    for (size_t marker = COUNT(patients->risks); marker < WIDTH; marker++) {
        char name[24];
        snprintf(name, sizeof name, "m%zu", marker);
        for (size_t row = 0; row < WIDE_ROWS; row++) risks[row] = (rand() + 0.5) / (RAND_MAX + 1.0);
        MUST(survroc_builder_column(builder, SURVROC_ROLE_MARKER, name, risks, WIDE_ROWS, &err));
    }
    MUST(survroc_dataset_new(builder, NULL, &data, &err));
    return data;
}

static int32_t run(const recipe *how, const cohort *patients, shape input, int is_costly) {
    const char *const markers[] = {"old", "new", "new", "old"};
    double horizons[WIDTH] = {5, 3};
    survroc_dataset *data;
    survroc_table *table;
    recipe by_default = *how;
    by_default.few_replicates = 0;
    survroc_options *options = design_options(&by_default, patients);
    if (input == MANY_MARKERS) data = with_many_markers(patients, how);
    else MUST(cohort_dataset(patients, how, &data, &err));
    if (input == MANY_HORIZONS)
        for (size_t i = 0; i < WIDTH; i++) horizons[i] = 1 + 10.0 * (double)i / WIDTH;
    if (is_costly) MUST(survroc_options_parse(options, costly_options[input][0], costly_options[input][1], &err));

    clock_t start = clock();
    MUST(survroc_options_integer(options, "threads", 1, &err));
    MUST(survroc_options_progress(options, watch, &start, &err));
    allow_silence();
    return survroc_analyze(data, how->analysis, markers, input == MANY_MARKERS ? 0 : how->markers, horizons,
                           input == MANY_HORIZONS ? WIDTH : how->horizons, options, &table, NULL);
}

/* Returns 0 if the estimator refused the input, which it may unless the input is merely long. */
static int check_in_child(const recipe *how, const cohort *patients, shape input, int is_costly) {
    pid_t child = fork();
    if (child == 0) {
        int32_t code = run(how, patients, input, is_costly);
        if (code == SURVROC_OK || code == SURVROC_ERROR_CANCELLED) _exit(0);
        _exit(input != LONG && code != SURVROC_ERROR_INTERNAL ? REFUSED : 1);
    }
    int status = -1;
    MUST(child < 0 || waitpid(child, &status, 0) != child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == REFUSED) return 0;
    if (!CHECK(status == 0))
        fprintf(stderr, "  %s, %s, design %u, %s: %s\n", how->analysis, how->method, patients->design, shape_names[input],
                WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "silent for too long" : "failed");
    return 1;
}

/* It runs each analysis and each method, but not every pairing. An argument chooses one analysis, with all its methods. */
int main(int argc, char **argv) {
    const recipe *recipes;
    size_t count = all_recipes(&recipes);
    cohort many = cohort_new(LONG_ROWS), few = cohort_new(WIDE_ROWS);
    for (const recipe *how = recipes; how < recipes + count; how++) {
        if (argc > 1 ? strcmp(argv[1], how->analysis) : how->repeats_others) continue;
        for (size_t design = 0; design < DESIGNS; design++)
            if (choose_design(&many, how, design)) check_in_child(how, &many, LONG, 0);
        for (shape input = MANY_MARKERS; input <= MANY_HORIZONS; input++)
            if (!check_in_child(how, &few, input, 1)) check_in_child(how, &few, input, 0);
    }
    if (argc == 1) CHECK(used_every_design());
    cohort_free(many);
    cohort_free(few);
    return finish("callbacks");
}
