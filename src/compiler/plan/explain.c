/* Puts the plans into words for a kernel's author. */
#include "compiler/plan/plan.h"

void explain_plan(const struct remarks *remarks, const struct plan *plan)
{
    if (plan->form == IN_LANES)
        remark(remarks, NULL, "width %u, with %u in flight", plan->tile.lanes, plan->tile.vectors * plan->tile.rows);
    else if (plan->form == ALONG_LOOPS)
        remark(remarks, NULL, "width %u, along its loops: %s", plan->pass_lanes, plan->scalar_because);
    else
        remark(remarks, NULL, "width 1: %s", plan->scalar_because);
}

static void explain_access(const struct remarks *remarks, const struct plan *plan, const struct access *x)
{
    static const char *const names[] = {
#define X(NAME, name) #name,
        METHODS(X)
#undef X
    };
    static const char *const means[METHOD_COUNT] = { [GATHER] = "one instruction",
                                                     [UNROLLED] = "an access for each lane",
                                                     [BY_LANES] = "a loop over the lanes" };
    enum method method = plan_access(x).attempts[0].method;
    const char *what = x->is_store ? "scatter" : "gather";
    if (!is_per_lane(method) && remarks->is_detailed)
        remark(remarks, x->inst, "%s %s%s", names[method], x->is_store ? "store" : "load",
               is_streamed(x, plan->streamed) ? ", around the cache" : "");
    else if (is_per_lane(method) && x->shape.kind == VARYING)
        remark(remarks, x->inst, "%s by %s: neighbouring work-items' addresses follow no stride", what, means[method]);
    else if (is_per_lane(method))
        remark(remarks, x->inst,
               "%s by %s: neighbouring work-items' addresses are %lld bytes apart, for %lld bytes of data", what,
               means[method], (long long)x->shape.stride, (long long)x->size);
}

static void explain_operation(const struct remarks *remarks, const struct analysis *a, Value inst)
{
    if (ir_calls(inst, LOOP_PART_PREFIX))
        remark(remarks, inst, "stays scalar: gathers and scatters would cost this loop more than vectors save");
    else if (ir_calls(inst, PART_PREFIX))
        remark(remarks, inst, "stays scalar: a loop that may wait for other work-items runs lane by lane");
    else if (ir_has_effect(inst) && runs_by_lanes(a, inst))
        remark(remarks, inst, "stays scalar: %s runs lane by lane",
               ir_address(inst) ? "an atomic operation" : "a call");
}

static struct analysis analyse_callee(const struct analysis *a, Value call)
{
    struct shape *shapes = NEW(a->ir->arena, struct shape, LLVMGetNumArgOperands(call));
    FOR(i, LLVMGetNumArgOperands(call))
        shapes[i] = shape_of(a, ir_operand(call, i));
    return analyse_routine(a, ir_callee(call), shapes);
}

/* `seen` has the routines that have been explained, each for its first call. */
static void explain_function(const struct remarks *remarks, const struct plan *plan, struct analysis a,
                             struct map *seen)
{
    FOR(i, a.cfg.count - 1) {
        FOR_INSTS(inst, a.cfg.nodes[i]->block) {
            if (ir_is_plain_access(inst)) {
                struct access access = describe_access(&a, inst);
                explain_access(remarks, plan, &access);
            } else if (routine_of(a.item, inst) && !map_get(seen, ir_callee(inst))) {
                map_put(a.ir->arena, seen, ir_callee(inst), inst);
                explain_function(remarks, plan, analyse_callee(&a, inst), seen);
            } else {
                explain_operation(remarks, &a, inst);
            }
        }
        Value branch = LLVMGetBasicBlockTerminator(a.cfg.nodes[i]->block);
        if (a.plans[i].diverges && !ir_metadata(a.ir, branch, "prof")) /* not a built-in's rare path */
            remark(remarks, branch, "diverges: neighbouring work-items may branch differently");
    }
}

void explain_region(const struct remarks *remarks, const struct item *item, const struct plan *plan, Value region)
{
    enum scope scope = item->recipe->tuned ? WHOLE_TILE : ONE_VECTOR;
    explain_function(remarks, plan, analyse(item, region, plan->tile, scope), &(struct map){ 0 });
}
