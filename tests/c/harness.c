#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int passes, failures;

int check(int passed, const char *what, const char *file, int line) {
    if (passed) passes++;
    else failures++, fprintf(stderr, "%s:%d: FAIL %s\n", file, line, what);
    return passed;
}

void give_up(const char *call, const survroc_error *err, const char *file, int line) {
    fprintf(stderr, "%s:%d: FAIL %s: %s\n", file, line, call, err ? survroc_error_message(err) : "");
    exit(1);
}

int finish(const char *name) {
    printf("%s: %d passed, %d failed\n", name, passes, failures);
    return failures || !passes;
}

static double uniform(void) { return (rand() + 0.5) / (RAND_MAX + 1.0); }

cohort cohort_new(size_t rows) {
    double *block = malloc(11 * rows * sizeof *block);
    MUST(!block);
    cohort patients = {rows, block, block + rows, {block + 2 * rows, block + 3 * rows},
                       block + 4 * rows, block + 5 * rows, block + 6 * rows, block + 7 * rows, block + 8 * rows,
                       block + 9 * rows, block + 10 * rows, 0};
    srand(1);
    for (size_t i = 0; i < rows; i++) {
        double known = 2 * uniform() - 1, added = 2 * uniform() - 1;
        double event = -log(uniform()) / (0.1 * exp(known + added)), censoring = 30 * uniform();
        patients.time[i] = fmin(event, censoring);
        patients.status[i] = event <= censoring;
        patients.risks[0][i] = 1 - exp(-0.5 * exp(known));
        patients.risks[1][i] = 1 - exp(-0.5 * exp(known + added));
        patients.stratum[i] = (double)(i / 4);
        patients.cluster[i] = (double)(i / 2);
        patients.weight[i] = 0.5 + (double)(i % 7) / 4;
        patients.entry[i] = i % 3 ? 0 : fmin(patients.time[i] / 2, 0.5);
        patients.causes[i] = patients.status[i] * (i % 5 ? 1 : 2);
        patients.group[i] = (double)(i / 200);
        patients.imputation[i] = (double)(1 + i % 2);
    }
    return patients;
}

/* Some analyses take a risk for each model at each horizon. */
static const char *const marker_names[] = {"old", "new", "new", "old"};

static int is_binary(const recipe *how) { return !strcmp(how->method, "binary") || !strcmp(how->method, "logistic"); }

int32_t cohort_builder(const cohort *patients, const recipe *how, survroc_builder **out, survroc_error **err) {
    unsigned design = patients->design;
    const struct {
        const char *role, *name;
        const double *values;
    } columns[] = {{SURVROC_ROLE_TIME, "years", is_binary(how) ? NULL : patients->time},
                   {SURVROC_ROLE_STATUS, "died", design & COMPETING ? patients->causes : patients->status},
                   {SURVROC_ROLE_MARKER, marker_names[0], patients->risks[0]},
                   {SURVROC_ROLE_MARKER, marker_names[1], patients->risks[1]},
                   {SURVROC_ROLE_STRATUM, "set", design & STRATA ? patients->stratum : NULL},
                   {SURVROC_ROLE_CLUSTER, "pair", design & CLUSTERS ? patients->cluster : NULL},
                   {SURVROC_ROLE_WEIGHT, "weight", design & WEIGHTS ? patients->weight : NULL},
                   {SURVROC_ROLE_ENTRY, "entry", design & ENTRY ? patients->entry : NULL},
                   {SURVROC_ROLE_COVARIATE, "centre", design & GROUPS ? patients->group : NULL},
                   {SURVROC_ROLE_IMPUTATION, "copy", design & IMPUTED ? patients->imputation : NULL}};
    int32_t code = survroc_builder_new(patients->rows, out, err);
    for (size_t i = 0; !code && i < COUNT(columns); i++)
        if (columns[i].values)
            code = survroc_builder_column(*out, columns[i].role, columns[i].name, columns[i].values, patients->rows, err);
    return code;
}

int32_t cohort_dataset(const cohort *patients, const recipe *how, survroc_dataset **out, survroc_error **err) {
    survroc_builder *builder;
    *out = NULL;
    int32_t code = cohort_builder(patients, how, &builder, err);
    if (!code) code = survroc_dataset_new(builder, NULL, out, err);
    survroc_builder_free(builder);
    return code;
}

void cohort_free(cohort patients) { free(patients.time); }

survroc_dataset *simulated_dataset(const recipe *how, size_t rows) {
    cohort patients = cohort_new(rows);
    survroc_dataset *data;
    MUST(cohort_dataset(&patients, how, &data, &err));
    cohort_free(patients);
    return data;
}

uint64_t table_digest(const survroc_table *table) {
    uint64_t digest = survroc_table_rows(table);
    for (size_t column = 0; column < survroc_table_columns(table); column++) {
        const char *name;
        int32_t is_text;
        const double *values;
        size_t rows = 0;
        MUST(survroc_table_column(table, column, &name, &is_text, &err));
        if (!is_text) MUST(survroc_table_numbers(table, name, &values, &rows, &err));
        for (size_t row = 0; row < rows; row++) {
            uint64_t bits;
            memcpy(&bits, &values[row], sizeof bits);
            digest = (digest ^ bits ^ digest >> 32) * 0x100000001b3;
        }
    }
    return digest;
}

const recipe main_jobs[MAIN_JOBS] = {
    {"auc", "", "", 2, 2, 0, 0},
    {"concordance", "harrell", "", 1, 0, 0, 0},
    {"concordance_difference", "uno", "", 2, 0, 0, 0}};

/* Options that some estimators cannot do without. */
static const char *const required_values[][2] = {
    {"cutoff", "0.4"}, {"threshold", "0.3"}, {"static_horizon", "12"}, {"landmarks", "1"}, {"false_positive_rate", "0.2"},
    {"from", "2"},     {"to", "8"},          {"breaks", "0.4"},        {"group_by", "old"}};

static int has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && strchr(" ,", at[length])) return 1;
    return 0;
}

survroc_options *recipe_options(const recipe *how) {
    survroc_options *options;
    MUST(survroc_options_new(&options, &err));
    if (*how->method) MUST(survroc_options_text(options, "method", how->method, &err));
    if (how->few_replicates) MUST(survroc_options_integer(options, "replicates", 3, &err));
    for (size_t i = 0; i < COUNT(required_values); i++)
        if (has_word(how->required, required_values[i][0]))
            MUST(survroc_options_parse(options, required_values[i][0], required_values[i][1], &err));
    return options;
}

survroc_options *design_options(const recipe *how, const cohort *patients) {
    survroc_options *options = recipe_options(how);
    if (patients->design & GROUPS && !has_word(how->required, "group_by"))
        MUST(survroc_options_parse(options, "group_by", "centre", &err));
    if (patients->design & COMPETING) MUST(survroc_options_integer(options, "cause", 1, &err));
    return options;
}

int32_t recipe_run(const recipe *how, const survroc_dataset *data, const survroc_options *options, uint64_t *digest,
                   survroc_error **err) {
    const double horizons[] = {5, 3};
    survroc_table *table;
    int32_t code =
        survroc_analyze(data, how->analysis, marker_names, how->markers, horizons, how->horizons, options, &table, err);
    if (!code) *digest = table_digest(table);
    MUST(code && table);
    survroc_table_free(table);
    return code;
}

uint64_t recipe_digest(const recipe *how, const survroc_dataset *data, const survroc_options *options) {
    uint64_t digest = 0;
    MUST(recipe_run(how, data, options, &digest, &err));
    return digest;
}

/* Finds numbers of markers and horizons that the estimator accepts. A wrong guess must get a clean refusal. */
static int find_shape(recipe *how) {
    const size_t shapes[][2] = {{1, 2}, {2, 2}, {1, 0}, {2, 0}, {0, 2}, {1, 1}, {2, 1}, {4, 2}, {0, 0}};
    survroc_options *options = recipe_options(how);
    survroc_dataset *data = simulated_dataset(how, 200);
    int32_t code = SURVROC_ERROR_ARGUMENT;
    for (size_t i = 0; code && i < COUNT(shapes); i++) {
        uint64_t digest;
        how->markers = shapes[i][0];
        how->horizons = shapes[i][1];
        code = recipe_run(how, data, options, &digest, NULL);
        if (!CHECK(code != SURVROC_ERROR_INTERNAL)) fprintf(stderr, "  in %s, %s\n", how->analysis, how->method);
    }
    survroc_dataset_free(data);
    survroc_options_free(options);
    return !code;
}

static int has_analytic_variance(recipe how) {
    uint64_t digest;
    how.few_replicates = 0;
    survroc_options *options = recipe_options(&how);
    survroc_dataset *data = simulated_dataset(&how, 200);
    MUST(survroc_options_text(options, "variance", "analytic", &err));
    int32_t code = recipe_run(&how, data, options, &digest, NULL);
    survroc_dataset_free(data);
    survroc_options_free(options);
    return !code;
}

static unsigned accepted_design(const recipe *how, unsigned wanted) {
    cohort patients = cohort_new(400);
    for (unsigned part = 1; part <= wanted; part *= 2) {
        survroc_dataset *data;
        uint64_t digest;
        if (!(wanted & part)) continue;
        patients.design |= part;
        survroc_options *options = design_options(how, &patients);
        if (cohort_dataset(&patients, how, &data, NULL) || recipe_run(how, data, options, &digest, NULL))
            patients.design &= ~part;
        survroc_dataset_free(data);
        survroc_options_free(options);
    }
    cohort_free(patients);
    return patients.design;
}

static unsigned designs_used;

int used_every_design(void) { return designs_used == 2 * IMPUTED - 1; }

int choose_design(cohort *patients, const recipe *how, size_t design) {
    const unsigned wanted[DESIGNS] = {0, STRATA | CLUSTERS, CLUSTERS | WEIGHTS | ENTRY | COMPETING, GROUPS | IMPUTED};
    patients->design = design ? accepted_design(how, wanted[design]) : 0;
    designs_used |= patients->design;
    return !design || (design == 1 ? patients->design & STRATA : patients->design);
}

static const char *cell(const survroc_table *table, const char *column, size_t row) {
    const char *text;
    MUST(survroc_table_text(table, column, row, &text, &err));
    return text;
}

static int came_before(const survroc_table *methods, const char *column, size_t row) {
    for (size_t earlier = 0; earlier < row; earlier++)
        if (!strcmp(cell(methods, column, earlier), cell(methods, column, row))) return 1;
    return 0;
}

size_t all_recipes(const recipe **recipes) {
    static recipe found[MOST_RECIPES];
    size_t count = 0;
    survroc_table *methods;
    MUST(survroc_list("methods", &methods, &err));
    MUST(survroc_table_rows(methods) > COUNT(found));
    for (size_t row = 0; row < survroc_table_rows(methods); row++) {
        recipe *how = memset(&found[count], 0, sizeof *how);
        snprintf(how->analysis, sizeof how->analysis, "%s", cell(methods, "analysis", row));
        snprintf(how->method, sizeof how->method, "%s", cell(methods, "name", row));
        how->few_replicates = has_word(cell(methods, "options", row), "replicates");
        how->repeats_others = came_before(methods, "analysis", row) && came_before(methods, "summary", row) &&
                              strcmp(how->analysis, "roc") && strcmp(how->analysis, "integrated_auc");
        int runs = find_shape(how);
        for (size_t i = 0; !runs && i < COUNT(required_values); i++) {
            if (!has_word(cell(methods, "options", row), required_values[i][0])) continue;
            strcat(strcat(how->required, " "), required_values[i][0]);
            runs = find_shape(how);
        }
        if (runs && how->few_replicates && has_analytic_variance(*how)) how->few_replicates = 0;
        if (CHECK(runs)) count++;
        else fprintf(stderr, "  no recipe runs %s, %s\n", how->analysis, how->method);
    }
    survroc_table_free(methods);
    *recipes = found;
    return count;
}
