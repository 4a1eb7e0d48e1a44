/* A module at run time: its kernels, each with its tuner. */
#pragma once
#include "compiler/store/build_entry.h"
#include "compiler/support/job.h"

/* Returns NULL if the entry is malformed. */
struct module *module_create(const struct build_entry *entry);
void module_release(struct module *module);

/* Writes the view to the job's log. */
bool module_inspect(struct job *job, const struct module *module, const struct inspection *inspection);

bool module_find_variable(const struct module *module, const char *name, struct variable_place *found);

void module_prepare(const struct kernel_description *kernel, const struct launch_facts *facts);
struct selection module_select(const struct kernel_description *kernel, const struct launch_facts *facts);
void module_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts,
                       const struct lap *lap);
