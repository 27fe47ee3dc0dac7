/* Under a cap on memory (ulimit -v) every estimator gives the memory error or the right answer, and the
 * host lives. The cap rises in steps, so that each large buffer in turn is the one that does not fit.
 * With the argument "designs" it takes more rows, with each design of harness.h, and runs each analysis and each
 * method but not every pairing. A further argument chooses one analysis, with all its methods. */
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

enum { ROWS = 100000, ROWS_WITH_DESIGNS = 400000, KB = 1024, PATIENCE = 20 };

static void leave_room(rlim_t room) {
    struct rlimit limit;
    unsigned long pages;
    FILE *usage = fopen("/proc/self/statm", "r");
    MUST(!usage || fscanf(usage, "%lu", &pages) != 1 || fclose(usage) || getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = room == RLIM_INFINITY ? limit.rlim_max : pages * (rlim_t)getpagesize() + room;
    MUST(setrlimit(RLIMIT_AS, &limit));
}

/* Some estimators cost rows times events, and are not waited for. */
static int32_t lose_patience(double fraction, void *calls) { return (void)fraction, ++*(int *)calls > PATIENCE; }

static int32_t attempt(const recipe *how, const cohort *patients, rlim_t room, int caps_dataset, uint64_t *digest) {
    int calls = 0;
    survroc_dataset *data;
    survroc_options *options = design_options(how, patients);
    MUST(survroc_options_progress(options, lose_patience, &calls, &err));
    if (caps_dataset) leave_room(room);
    int32_t code = cohort_dataset(patients, how, &data, NULL);
    if (!caps_dataset) leave_room(room);
    if (!code) code = recipe_run(how, data, options, digest, NULL);
    survroc_dataset_free(data);
    survroc_options_free(options);
    leave_room(RLIM_INFINITY);
    return code;
}

static int survives(const recipe *how, const cohort *patients, int caps_dataset) {
    uint64_t found = 0, expected = 0;
    int32_t code;
    int refusals = 0;
    for (rlim_t room = 0; (code = attempt(how, patients, room, caps_dataset, &found)) == SURVROC_ERROR_MEMORY;
         refusals++) {
        room += 350 * KB + room / 8;
        if (room > (rlim_t)patients->rows * 10 * KB) return 0;
    }
    if (caps_dataset && !refusals) return 0;
    if (code) return code == SURVROC_ERROR_CANCELLED;
    code = attempt(how, patients, RLIM_INFINITY, 0, &expected);
    return code == SURVROC_ERROR_CANCELLED || (code == SURVROC_OK && found == expected);
}

/* In a child, so that an abort is reported with its estimator and the rest still run. */
static void check_in_child(const recipe *how, const cohort *patients, int caps_dataset) {
    pid_t child = fork();
    if (child == 0) {
        alarm(300);
        _exit(!survives(how, patients, caps_dataset));
    }
    int status = -1;
    if (!CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0))
        fprintf(stderr, "  %s, %s, design %u: wait status %d\n", how->analysis, how->method, patients->design, status);
}

int main(int argc, char **argv) {
    int with_designs = argc > 1 && !strcmp(argv[1], "designs");
    /* Large buffers come from the system and go back to it; small ones find room in one padded heap. */
    mallopt(M_MMAP_THRESHOLD, 64 * KB);
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 256 * KB);

    const recipe *recipes;
    size_t count = all_recipes(&recipes);
    cohort patients = cohort_new(with_designs ? ROWS_WITH_DESIGNS : ROWS);
    for (size_t d = with_designs; d < (with_designs ? DESIGNS : 1); d++) {
        for (size_t i = 0; i < MAIN_JOBS + count; i++) {
            const recipe *how = i < MAIN_JOBS ? &main_jobs[i] : &recipes[i - MAIN_JOBS];
            if (argc > 2 ? strcmp(argv[2], how->analysis) : with_designs && how->repeats_others) continue;
            if (choose_design(&patients, how, d)) check_in_child(how, &patients, i < MAIN_JOBS);
        }
    }
    if (with_designs && argc == 2) CHECK(used_every_design());
    cohort_free(patients);
    return finish("memory_cap");
}
