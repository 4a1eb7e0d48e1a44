#include "compiler/driver/inspect.h"
#include "compiler/driver/generate.h"
#include "compiler/driver/imagine.h"
#include "compiler/driver/report.h"

#include <llvm-c/Core.h>
#include <string.h>

struct viewer {
    struct job *job;
    const char *wanted_stage, *stages_seen;
    bool has_shown;
};

static void after_stage(void *context, const char *stage, LLVMModuleRef module)
{
    struct viewer *viewer = context;
    viewer->stages_seen = job_format(viewer->job, "%s %s", viewer->stages_seen, stage);
    if (strcmp(stage, viewer->wanted_stage) == 0) {
        char *text = LLVMPrintModuleToString(module);
        fputs(text, viewer->job->log);
        LLVMDisposeMessage(text);
        viewer->has_shown = true;
    }
}

static bool inspect_kernel(struct job *job, struct generation generation, const struct inspection *inspection)
{
    if (inspection->view == VIEW_REPORT)
        return report_kernel(job, generation);
    struct viewer viewer = { job, inspection->stage, "" };
    struct stage_hook hook = { after_stage, &viewer };
    generation.hook = inspection->view == VIEW_IR ? &hook : NULL;
    generation.product = inspection->view == VIEW_ASSEMBLY ? PRODUCT_ASSEMBLY : PRODUCT_NONE;

    struct bytes product = generate_kernel(job, &generation);
    if (!product.data)
        return false;
    fwrite(product.data, 1, product.size, job->log);
    return !generation.hook || viewer.has_shown ||
           job_error(job, "there is no stage '%s'; the stages are:%s", inspection->stage, viewer.stages_seen);
}

bool inspect_kernels(struct job *job, struct bytes binary, const struct interface *interface,
                     const struct inspection *inspection)
{
    const struct processor *target = inspection->cpu ? named_processor(inspection->cpu) : NULL;
    if (inspection->cpu && !target)
        return job_error(job, "there is no description of the processor '%s'", inspection->cpu);
    bool has_found = !inspection->kernel;
    FOR(i, interface->kernel_count + interface->block_count) {
        if (inspection->kernel && strcmp(inspection->kernel, interface->kernels[i].name) != 0)
            continue;
        struct recipe recipe;
        if (!imagine_recipe(job, &recipe, &interface->kernels[i], inspection) ||
            !inspect_kernel(job,
                            (struct generation){ binary, interface, i, &recipe, .target = target,
                                                 .is_detailed = inspection->is_detailed },
                            inspection))
            return false;
        has_found = true;
    }
    return has_found || job_error(job, "there is no kernel '%s'", inspection->kernel);
}
