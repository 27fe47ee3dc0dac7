/* What the C and C++ harnesses share: checks, simulated data, and a way to run every estimator. */
#ifndef HARNESS_H
#define HARNESS_H

#include "survroc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Counts a check, and reports it if it failed. For the main thread only. */
#define CHECK(condition) check((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
int check(int passed, const char *what, const char *file, int line);

/* Ends the program unless `call`, which is given `&err`, succeeds. */
#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        survroc_error *err = NULL;                                                                                     \
        if (call) give_up(#call, err, __FILE__, __LINE__);                                                             \
    } while (0)
void give_up(const char *call, const survroc_error *err, const char *file, int line);

/* Prints the totals, and returns the exit status. */
int finish(const char *name);

/* One way to call one estimator on a cohort. */
typedef struct {
    char analysis[64], method[64], required[128];
    size_t markers, horizons;
    int few_replicates; /* in place of the hundreds of resamples that it would take by default */
    int repeats_others; /* both its analysis and its method have come before, and it draws no new kind of curve */
} recipe;

/* What a cohort may have besides. Strata hold four rows, clusters two, and groups a hundred in each of two imputations. */
enum { STRATA = 1, CLUSTERS = 2, WEIGHTS = 4, ENTRY = 8, COMPETING = 16, GROUPS = 32, IMPUTED = 64 };

/* Censored times, and two predicted risks named "old" and "new". `design` starts as 0. */
typedef struct {
    size_t rows;
    double *time, *status, *risks[2];
    double *stratum, *cluster, *weight, *entry, *causes, *group, *imputation;
    unsigned design;
} cohort;
cohort cohort_new(size_t rows);
/* The columns that the recipe needs: a binary outcome has no times. */
int32_t cohort_builder(const cohort *patients, const recipe *how, survroc_builder **out, survroc_error **err);
int32_t cohort_dataset(const cohort *patients, const recipe *how, survroc_dataset **out, survroc_error **err);
void cohort_free(cohort patients);
survroc_dataset *simulated_dataset(const recipe *how, size_t rows);

/* A recipe for each method in the library's own list, so that a new estimator is covered as soon as
 * it is listed. They last as long as the program. */
enum { MOST_RECIPES = 1000 };
size_t all_recipes(const recipe **recipes);
/* Gives the cohort as much of a design as the estimator accepts: 0 is plain, 1 has strata, 2 the rest of
 * sampling and follow-up, and 3 groups and imputations. Returns 0 if too little is left to be worth a run. */
enum { DESIGNS = 4 };
int choose_design(cohort *patients, const recipe *how, size_t design);
/* Whether some estimator has accepted each part of each design, so that none went untested. */
int used_every_design(void);
survroc_options *recipe_options(const recipe *how);
/* With those that the cohort's design needs too. */
survroc_options *design_options(const recipe *how, const cohort *patients);
/* On success `*digest` is a hash of the bits of every number in the result. */
int32_t recipe_run(const recipe *how, const survroc_dataset *data, const survroc_options *options, uint64_t *digest,
                   survroc_error **err);
/* The digest of a run that must succeed. */
uint64_t recipe_digest(const recipe *how, const survroc_dataset *data, const survroc_options *options);

/* The main jobs, which use threads on THREADED_ROWS rows. */
enum { MAIN_JOBS = 3, THREADED_ROWS = 150000 };
extern const recipe main_jobs[MAIN_JOBS];

uint64_t table_digest(const survroc_table *table);

#ifdef __cplusplus
}
#endif
#endif
