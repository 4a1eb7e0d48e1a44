#include "device/cpu/cgroup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Reads the first or second number of a group's file. Zero for "max", -1, or a file that is not there. */
static uint64_t read_number(const char *mount, const char *group, const char *name, bool second)
{
    char *path, text[64] = "";
    if (asprintf(&path, "/sys/fs/cgroup%s%s/%s", mount, group, name) < 0)
        return 0;
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return 0;
    const char *start = fgets(text, sizeof text, file);
    (void)fclose(file);
    if (start && second)
        start = strchr(start, ' ');
    long long number = start ? strtoll(start, NULL, 10) : 0;
    return MAX(number, 0);
}

static void apply_group(struct cgroup_limits *limits, const char *controllers, const char *group)
{
    uint64_t quota = 0, period = 0, memory = 0;
    if (!*controllers) {
        quota = read_number("", group, "cpu.max", false);
        period = quota ? read_number("", group, "cpu.max", true) : 0;
        memory = read_number("", group, "memory.max", false);
    } else if (strcmp(controllers, "memory") == 0) {
        memory = read_number("/memory", group, "memory.limit_in_bytes", false);
    } else if (strcmp(controllers, "cpu") == 0 || strstr(controllers, "cpu,") || strstr(controllers, "cpuacct,cpu")) {
        quota = read_number("/cpu", group, "cpu.cfs_quota_us", false);
        period = read_number("/cpu", group, "cpu.cfs_period_us", false);
    }
    if (quota && period)
        limits->cpus = MIN(limits->cpus, howmany(quota, period));
    if (memory)
        limits->memory = MIN(limits->memory, memory);
}

struct cgroup_limits cgroup_limits(void)
{
    struct cgroup_limits limits = { UINT64_MAX, UINT64_MAX };
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limits;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        char *rest = line; /* ID:CONTROLLERS:GROUP */
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        /* Each ancestor limits us too, and in a container only the root may be visible. */
        for (char *end = group ? strchr(group, 0) : NULL; end; end = strrchr(group, '/')) {
            *end = 0;
            apply_group(&limits, controllers, group);
        }
    }
    free(line);
    (void)fclose(file);
    return limits;
}
