/* A module that is unfit gets an error, and a log that names the instruction. */
#include "support/modules.h"

static void expect_refusal(struct fixture *t, const char *module, const char *instruction, const char *reason)
{
    const char *log = failed_build(t, from_assembly(t, module), "", CL_BUILD_PROGRAM_FAILURE);
    EXPECT_CONTAINS(log, instruction);
    EXPECT_CONTAINS(log, reason);
}

#define WITH_BODY(body) \
    MODULE("", "", "%yes = OpConstantTrue %bool %pair = OpTypeStruct %int %int %nil = OpConstantNull %pair", body)
#define WITH_GLOBALS(globals) MODULE("", "", "%one = OpConstant %int 1 " globals, "%result = OpCopyObject %int %id")

TEST(framing_is_checked_at_creation)
{
    size_t size;
    const void *il = assemble(t, SQUARES, "spv1.0", &size);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, t->context, il, size - 1);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, t->context, il, size - 12);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, t->context, NULL, size);
}

TEST(ids_and_types_are_checked)
{
    expect_refusal(t, WITH_BODY("%result = OpIMul %int %id %first"), "OpIMul", "wrong type");
    expect_refusal(t, WITH_BODY("%result = OpIMul %int %id %nowhere"), "OpIMul", "never defined");
    expect_refusal(t, WITH_BODY("%result = OpIMul %int %id %result"), "OpIMul", "before it is defined");
    expect_refusal(t, WITH_BODY("%result = OpIMul %id %id %id"), "OpIMul", "not a type");
    expect_refusal(t, WITH_BODY("%result = OpIMul %int %id %int"), "OpIMul", "not a value");
    expect_refusal(t, WITH_BODY("%result = OpCompositeExtract %int %nil 2"), "OpCompositeExtract", "no part 2");
    expect_refusal(t, WITH_BODY("%result = OpExtInst %int %std sin %id"), "OpExtInst", "operands of these types");
    expect_refusal(t, WITH_BODY("OpStore %out %first %result = OpCopyObject %int %id"), "OpStore", "larger");
    expect_refusal(t, WITH_BODY("%result = OpLoad %int %out Aligned 3"), "OpLoad", "power of two");
    expect_refusal(t, WITH_GLOBALS("%self = OpTypeStruct %int %self"), "OpTypeStruct", "before it is defined");
}

TEST(control_flow_is_checked)
{
#define FORK "OpBranchConditional %yes %side %join %side = OpLabel %x = OpIAdd %int %id %id "
    expect_refusal(t, WITH_BODY(FORK "OpBranch %join %join = OpLabel %result = OpIMul %int %x %x"), "OpIMul",
                   "not defined on every path");
    expect_refusal(t, WITH_BODY(FORK "OpBranch %join %join = OpLabel %result = OpPhi %int %x %side"), "OpPhi",
                   "no value for a block");
    expect_refusal(t, WITH_BODY(FORK "%join = OpLabel %result = OpCopyObject %int %id"), "OpLabel", "does not end");
    expect_refusal(t, WITH_BODY("OpBranch %id %next = OpLabel"), "OpBranch", "not a block");
    expect_refusal(t, WITH_BODY("OpReturnValue %id %next = OpLabel"), "OpReturnValue", "another type");
    expect_refusal(t, WITH_BODY("%none = OpFunctionCall %void %k %out %result = OpCopyObject %int %id"), "'k'",
                   "recursion");
}

TEST(what_the_device_lacks_is_named)
{
    expect_refusal(t, WITH_BODY("OpKill %next = OpLabel"), "OpKill", "does not have");
    expect_refusal(t, MODULE("OpExtension \"SPV_no_such\"", "", "", "%result = OpIMul %int %id %id"), "OpExtension",
                   "SPV_no_such");
    expect_refusal(t, WITH_GLOBALS("%odd = OpTypeFloat 128"), "OpTypeFloat", "no such floats");
}

TEST(small_module_cannot_stand_for_a_huge_one)
{
    const char *types = "%t0 = OpTypeStruct",
               *sums = "%v = OpVariable %ints CrossWorkgroup %s0 = OpSpecConstantOp %long ConvertPtrToU %v";
    const char *chain = "%n0 = OpTypeStruct %int";
    for (int i = 1; i < 300; i++) {
        types = text(t, "%s %%t%d = OpTypeStruct %%t%d %%t%d", types, i, i - 1, i - 1);
        sums = text(t, "%s %%s%d = OpSpecConstantOp %%long IAdd %%s%d %%s%d", sums, i, i - 1, i - 1);
        chain = text(t, "%s %%n%d = OpTypeStruct %%n%d", chain, i, i - 1);
    }
    const char *module = WITH_GLOBALS("@"), *gap = strchr(module, '@');
#define FILLED(globals) text(t, "%.*s%s%s", (int)(gap - module), module, globals, gap + 1)
    expect_refusal(t, FILLED(types), "OpTypeStruct", "expand");
    expect_refusal(t, FILLED(sums), "OpSpecConstantOp", "expand");
    expect_refusal(t, FILLED(chain), "OpTypeStruct", "255 deep");
    expect_refusal(t, FILLED("%n = OpConstant %int 0x7fffffff %a = OpTypeArray %int %n %b = OpTypeArray %a %n"),
                   "OpTypeArray", "too large");
}
