/* Every pass, in order. Each takes what it reads and returns what it makes. */
#include "compiler/driver/pipeline.h"
#include "compiler/builtins/library.h"
#include "compiler/check/checking.h"
#include "compiler/emit/emit.h"
#include "compiler/late/late.h"
#include "compiler/late/perf_map.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>

/* Runs some statements, and then shows the module under this name. */
#define STAGE(name, ...)                                                  \
    do {                                                                  \
        __VA_ARGS__;                                                      \
        if (source->hook)                                                 \
            source->hook->after(source->hook->context, name, ir->module); \
    } while (0)

#define FOR_DEFINITIONS(function)       \
    FOR_FUNCTIONS(function, ir->module) \
        if (!LLVMIsDeclaration(function))

/* Instructions, with those of built-in functions. Checked and debugged code, above all, has every call inlined. */
enum { MOST_INLINED = 1 << 24 };

static struct item refusal(struct lowered *result, const char *reason)
{
    snprintf(result->error, sizeof result->error, "%s", reason);
    return (struct item){ 0 };
}

static struct item lower(const struct kernel_source *source, const struct ir *ir, struct debugging **debugging,
                         struct lowered *result)
{
    struct code_layout *layout = &result->layout;
    const struct kernel_description *kernel = source->kernel;
    const struct recipe *recipe = source->recipe;
    struct checking *checking;
    struct item item;
    STAGE("isolate", isolate_kernel(ir, kernel->name));
    STAGE("debug", *debugging = source->is_debugged ? prepare_debugging(ir, kernel->name, recipe->checked) : NULL);
    STAGE("warps", if (kernel->runs_in_step) keep_in_step(ir, recipe->checked));
    STAGE("marks", checking = recipe->checked ? mark_for_checks(ir, kernel) : NULL);
    STAGE("printf", lower_printf(ir));
    STAGE("fast-math", use_fast_math(ir));
    STAGE("spaces", fold_space_casts(ir));
    STAGE("builtins", if (!builtins_link(ir->module)) return refusal(result, "cannot link the built-in functions"));
    STAGE("retarget", retarget(ir, source->target));
    bool as_written = checking || *debugging;
    STAGE("prepare", prepare_functions(ir, as_written));
    STAGE("meaning", if (!checking) fix_meaning(ir, source->target));
    STAGE("denormals", if (kernel->flushes_denormals) flush_denormals(ir));
    STAGE("sharing", if (choose_routines(ir, kernel->name, recipe, as_written) >
                         MOST_INLINED) return refusal(result, "it is too large once its calls are inlined"));
    STAGE("inline", item = make_item(ir, kernel, recipe, source->target, as_written));
    STAGE("routines", make_routines(&item));
    STAGE("variables", gather_variables(*debugging, &item));
    STAGE("checks", if (checking) add_checks(checking, &item, layout));
    STAGE("divisions", if (checking) fix_meaning(ir, source->target)); /* checks had to see the faults first */
    STAGE("primitives", FOR_BODIES(body, &item) layout->local_size = resolve_primitives(body));
    STAGE("aliasing", FOR_BODIES(body, &item) separate_objects(body));
    return item;
}

static struct plan optimize(const struct kernel_source *source, const struct item *item)
{
    const struct ir *ir = item->ir;
    bool is_draft = suits_a_draft(item);
    struct plan plan = scalar_plan(DRAFT, "the launch is too short to pay for vector code");
    STAGE("simplify", if (!is_draft) FOR_BODIES(body, item) simplify_item(body));
    STAGE("calls", describe_routines(item));
    STAGE("form", if (!is_draft) plan = choose_form(item, source->is_debugged));
    STAGE("components", if (plan.form >= ALONG_LOOPS) FOR_BODIES(body, item) split_short_vectors(body));
    STAGE("optimize", is_draft ? (void)settle_unset_variables(ir) : optimize_item(item));
    return plan;
}

static void refresh(const struct item *item, const struct plan *plan, struct analysis *a, bool has_changed)
{
    if (!has_changed)
        return;
    make_loops_canonical(item->ir, item->function);
    *a = analyse_for_choice(item, plan->tile);
}

static struct plan choose(const struct kernel_source *source, const struct item *item, struct plan plan,
                          struct code_layout *layout)
{
    const struct ir *ir = item->ir;
    bool is_tuned = item->recipe->tuned;
    STAGE("tallies", use_tallies(item, layout));
    STAGE("loops", FOR_BODIES(body, item) make_loops_canonical(ir, body->function));
    STAGE("width", plan = choose_lanes(item, plan));

    bool rearranges = is_tuned && plan.form == IN_LANES && !item->uses_sub_groups;
    bool along_loops = plan.form == ALONG_LOOPS, has_lanes = rearranges || along_loops;
    struct analysis a = has_lanes ? analyse_for_choice(item, plan.tile) : (struct analysis){ 0 };
    STAGE("planes", refresh(item, &plan, &a, has_lanes && split_local_records(&a, along_loops, &layout->local_size)));
    STAGE("arrays", refresh(item, &plan, &a, rearranges && select_from_short_arrays(&a)));
    STAGE("pointers", refresh(item, &plan, &a, rearranges && split_stepping_pointers(&a)));
    struct list loops = along_loops ? choose_loops(item, plan.pass_lanes) : (struct list){ 0 };
    STAGE("passes", FOR_EACH(struct counted_loop *, loop, loops) spread_passes(item, loop, plan.pass_lanes));
    bool is_own = plan.form == OWN_VECTORS || (plan.form != IN_LANES && is_tuned);
    STAGE("within",
          if (is_own) FOR_BODIES(body, item) vectorize_within_item(body, plan.form != OWN_VECTORS, !along_loops));
    STAGE("tile", plan = choose_tile(item, plan));
    STAGE("loop-parts",
          if (plan.has_parts) refresh(item, &plan, &a, outline_loops(ir, choose_scalar_loops(item, plan.tile))));
    STAGE("steps", if (rearranges) note_steps_across_barriers(&a));
    STAGE("walks", if (rearranges) unroll_walks(&a));
    return plan;
}

static void emit_passes(const struct kernel_source *source, const struct item *item, unsigned lanes, Value function)
{
    struct plan plan = { IN_LANES, .tile = { lanes, 1, 1 } };
    coalesce_function(item, plan.tile, function);
    if (source->remarks)
        explain_region(source->remarks, item, &plan, function);
    vectorize_passes(item, &plan, function);
}

static void emit(const struct kernel_source *source, const struct item *item, const struct plan *plan,
                 struct code_layout *layout)
{
    const struct ir *ir = item->ir;
    struct frame frame = { tile_columns(plan->tile) };
    struct regions regions;
    struct region_code *code;
    STAGE("private", FOR_BODIES(body, item) place_private_memory(body, plan->tile, &frame));
    STAGE("regions", regions = cut_at_barriers(item, plan->tile, frame));
    STAGE("parts", if (has_neighbours(plan->tile)) outline_scalar_parts(item, &regions));
    STAGE("records", if (plan->form == IN_LANES) coalesce_accesses(item, plan->tile, &regions));
    STAGE("barriers", drop_barriers(ir));
    if (source->remarks && plan->form == IN_LANES)
        FOR_EACH(struct region *, region, regions.all)
            explain_region(source->remarks, item, plan, region->function);
    STAGE("vectorize", code = vectorize_regions(item, plan, &regions));
    STAGE("vectorize-passes", FOR_FUNCTIONS(function, ir->module) if (ir_name_starts(function, PASSES_PREFIX))
                                  emit_passes(source, item, plan->pass_lanes, function));
    STAGE("lanes", define_lane_operations(ir));
    STAGE("entry", make_entry(item, plan, &regions, code, layout));
}

/* The others take the edges of a box, and the tiles that lose a bet. */
static bool is_usual_path(Value function)
{
    return ir_name_starts(function, KERNEL_ENTRY_NAME) || ir_name_starts(function, scope_name(WHOLE_TILE)) ||
           ir_name_starts(function, ROUTINE_PREFIX);
}

static void finish(const struct kernel_source *source, const struct ir *ir, const struct plan *plan)
{
    const struct processor *target = source->target;
    bool is_hot = source->recipe->tuned || plan->is_final;
    STAGE("join", ir_optimize(ir, NULL, "always-inline,globaldce"));
    STAGE("pieces", if (!source->is_debugged) cut_long_functions(ir, is_hot));
    STAGE("locks", FOR_DEFINITIONS(function) avoid_locks(ir, function));
    STAGE("clean-up", FOR_DEFINITIONS(function) clean_up(ir, function, is_hot && is_usual_path(function)));
    STAGE("logic", if (is_hot && target->ternary_logic) FOR_DEFINITIONS(function) if (is_usual_path(function))
                       fuse_logic(ir, target, function));
    STAGE("sums", if (is_hot) FOR_DEFINITIONS(function) if (is_usual_path(function)) shorten_sums(ir, function));
    STAGE("masks", if (!target->has_mask_registers && plan->form >= ALONG_LOOPS) FOR_DEFINITIONS(function)
                       widen_masks(ir, function));
    STAGE("narrow-stores",
          if (target->has_mask_registers) FOR_DEFINITIONS(function) hide_masks_of_narrow_stores(ir, function));
}

/* A fault of ours must fail this kernel rather than crash the back end. */
static bool verify(const struct ir *ir, struct lowered *result)
{
    char *message = NULL;
    if (LLVMVerifyModule(ir->module, LLVMReturnStatusAction, &message))
        snprintf(result->error, sizeof result->error, "internal error: %s", message);
    LLVMDisposeMessage(message);
    return !*result->error;
}

static struct lowered run_stages(const struct kernel_source *source, const struct ir *ir)
{
    struct lowered result = { 0 };
    struct debugging *debugging;
    LLVMMetadataRef lines = lines_for_perf(ir, source->kernel->name);
    struct item item = lower(source, ir, &debugging, &result);
    if (!item.function)
        return result;
    struct plan plan = choose(source, &item, optimize(source, &item), &result.layout);
    result.proposals = plan.proposals;
    result.layout.is_draft = plan.form == DRAFT;
    result.layout.is_final = plan.is_final;
    explain_plan(source->remarks, &plan);
    emit(source, &item, &plan, &result.layout);
    if (!verify(ir, &result))
        return result;
    STAGE("finish", if (plan.form != DRAFT) finish(source, ir, &plan));
    STAGE("describe", describe_variables(debugging, ir));
    if (lines)
        LLVMSetSubprogram(LLVMGetNamedFunction(ir->module, KERNEL_ENTRY_NAME), lines);
    STAGE("sleef", lower_sleef_calls(ir, source->target));
    return result;
}

struct lowered lower_kernel(const struct kernel_source *source)
{
    struct arena arena = { 0 };
    struct ir ir;
    ir_open(&ir, source->module, &arena);
    ir.machine = source->machine;
    struct lowered result = run_stages(source, &ir);
    ir_close(&ir);
    arena_free(&arena);
    return result;
}
