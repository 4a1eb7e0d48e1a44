/* Tries random kernels on the driver. It runs in child processes, so that a crash is one more finding. */
#include "generator/driver.h"
#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: random-kernels [--first SEED] [--count N] [--strict] [--brief] [--print] [--reduce] [--replay FILE.case]\n"
    "  --strict  keep to what OpenCL C defines: no signed overflow, no zero divisor, nothing out of range\n"
    "  --brief   make kernels of a few statements, which take half the time\n"
    "  --print   show the kernels instead of running them\n"
    "  --reduce  shrink each kernel that fails, into SEED.cl and SEED.case\n"
    "  --replay  run a shrunk kernel again, in this process\n"
    "The exit status is 1 if any kernel failed.\n";

enum { CPU_SECONDS = 20, WALL_SECONDS = 900, SOURCES_IN_A_PROCESS = 50 };

static struct program programs[SEEDS_IN_A_SOURCE];
static struct {
    uint64_t seed; /* being tried */
    struct rules rules;
} *shared;
static uint64_t end_seed;
static int failure; /* the wait status that reduction must keep */

/* Returns the wait status. */
static int in_child(int (*work)(void))
{
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(work());
    if (child < 0 || waitpid(child, &status, 0) != child)
        err(2, "fork");
    return status;
}

static void restart_clocks(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = CPU_SECONDS }, NULL);
    alarm(WALL_SECONDS);
}

static int try_alone(void)
{
    restart_clocks();
    driver_build(programs, 1);
    return driver_try(programs);
}

static int try_quietly(void)
{
    return freopen("/dev/null", "w", stderr) ? try_alone() : 2;
}

/* Makes the programs from the current seed to the last that shares its source, and counts them. */
static unsigned generate_source(void)
{
    unsigned count = SEEDS_IN_A_SOURCE - shared->seed % SEEDS_IN_A_SOURCE;
    if (count > end_seed - shared->seed)
        count = end_seed - shared->seed;
    FOR(i, count)
        generate(&programs[i], shared->seed + i, shared->rules);
    return count;
}

static int try_batch(void)
{
    for (unsigned n = 0, count; n < SOURCES_IN_A_PROCESS && (count = generate_source()); n++) {
        restart_clocks();
        driver_build(programs, count);
        for (unsigned i = 0; i < count; i++, shared->seed++) {
            restart_clocks();
            enum verdict verdict = driver_try(&programs[i]);
            if (verdict != RIGHT)
                return verdict;
        }
    }
    return RIGHT;
}

static int probe(void)
{
    shared->rules = driver_rules();
    return 0;
}

static bool fails_alike(const struct program *p)
{
    (void)p;
    return in_child(try_quietly) == failure;
}

static void shrink(uintmax_t seed)
{
    char source_path[32], case_path[32];
    snprintf(source_path, sizeof source_path, "%ju.cl", seed);
    snprintf(case_path, sizeof case_path, "%ju.case", seed);
    generate(programs, seed, shared->rules);
    reduce(programs, fails_alike);
    FILE *source = fopen(source_path, "w");
    if (!source || !save_program(programs, case_path))
        err(2, "cannot save seed %ju", seed);
    print_programs(source, programs, 1);
    fclose(source);
    print_programs(stdout, programs, 1);
    in_child(try_alone);
}

static const char *describe(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status) == WRONG ? "wrong result" : "error";
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? "out of time" : strsignal(WTERMSIG(status));
}

static int try_seeds(bool reduces)
{
    uintmax_t count = end_seed - shared->seed, failed = 0;
    while (shared->seed < end_seed) {
        if ((failure = in_child(try_batch)) == 0)
            continue;
        printf("seed %ju: %s\n", (uintmax_t)shared->seed, describe(failure));
        if (reduces)
            shrink(shared->seed);
        shared->seed++;
        failed++;
    }
    printf("%ju kernels, %ju failed\n", count, failed);
    return failed > 0;
}

static int replay(const char *path)
{
    if (!load_program(programs, path))
        errx(2, "cannot load %s", path);
    print_programs(stdout, programs, 1);
    fflush(stdout);
    driver_build(programs, 1);
    return driver_try(programs);
}

static uint64_t number(const char *text)
{
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || *end)
        errx(2, "%s is not a number", text);
    return value;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        { "first", required_argument, .val = 'f' },
        { "count", required_argument, .val = 'c' },
        { "replay", required_argument, .val = 'R' },
        { "strict", no_argument, .val = 's' },
        { "brief", no_argument, .val = 'b' },
        { "print", no_argument, .val = 'p' },
        { "reduce", no_argument, .val = 'r' },
        { "help", no_argument, .val = 'h' },
        { 0 },
    };
    uint64_t first = 0, count = 1;
    bool is_strict = false, is_brief = false, prints = false, reduces = false;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'f': first = number(optarg); break;
        case 'c': count = number(optarg); break;
        case 's': is_strict = true; break;
        case 'b': is_brief = true; break;
        case 'p': prints = true; break;
        case 'r': reduces = true; break;
        case 'R': return replay(optarg);
        case 'h': return fputs(usage, stdout) < 0;
        default:  fputs(usage, stderr); return 2;
        }
    }

    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || in_child(probe) != 0)
        errx(2, "cannot start the driver");
    shared->rules.is_strict = is_strict;
    shared->rules.is_brief = is_brief;
    shared->seed = first;
    end_seed = first + count;
    if (!prints)
        return try_seeds(reduces);
    for (unsigned made; (made = generate_source()); shared->seed += made)
        print_programs(stdout, programs, made);
    return 0;
}
