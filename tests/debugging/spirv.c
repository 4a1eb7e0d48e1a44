/* What the driver says of faults in a SPIR-V module's code. */
#include "faults.h"
#include "support/modules.h"

static cl_int outcome_of_overrun(struct fixture *t, const char *module)
{
    listen_for_reports(t);
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, from_assembly(t, module), ""), "k");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 36 * sizeof(cl_int), NULL));
    return outcome(t, kernel, RANGE(37));
}

TEST(module_without_lines_is_held_to_its_buffer)
{
    EXPECT(outcome_of_overrun(t, SQUARES) < 0);
    EXPECT_REPORT("no source line");
}

TEST(report_names_the_line)
{
    EXPECT(outcome_of_overrun(t, MODULE_WITH("", "%file = OpString \"main.jl\"", "", "",
                                             "OpLine %file 11 0 %result = OpIMul %int %id %id OpLine %file 12 0", "")) <
           0);
    EXPECT_REPORT("main.jl:12");
}

TEST(report_names_where_a_line_was_inlined)
{
    /* Debug instructions 35, 20, 25, 23 and 103 are a source, a function, a place of inlining, a scope and a line. */
    const char *module = MODULE_WITH(
        "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.200\"",
        "%main = OpString \"main.cpp\" %header = OpString \"span.hpp\"", "",
        "%c0 = OpConstant %int 0 %c7 = OpConstant %int 7 %c30 = OpConstant %int 30"
        " %a = OpExtInst %void %debug !35 %main %b = OpExtInst %void %debug !35 %header"
        " %outer = OpExtInst %void %debug !20 %main %c0 %a %c0 %inner = OpExtInst %void %debug !20 %header %c0 %b %c0"
        " %call = OpExtInst %void %debug !25 %c30 %c0 %outer",
        "%result = OpIMul %int %id %id %scope = OpExtInst %void %debug !23 %inner %call"
        " %line = OpExtInst %void %debug !103 %b %c7 %c7 %c0 %c0",
        "");
    EXPECT(outcome_of_overrun(t, module) < 0);
    EXPECT_REPORT("span.hpp:7", "called from main.cpp:30");
}

PROCESS_TEST(failed_assertion_is_told_once_and_fails_the_launch)
{
    const char *module = MODULE_WITH(
        "", "OpName %fail \"__devicelib_assert_fail\"", "",
        "%char = OpTypeInt 8 0 %text = OpTypePointer Generic %char %word = OpConstant %int 0x323c78" /* "x<2" */
        " %v = OpVariable %ints CrossWorkgroup %word %line = OpConstant %int 42 %none = OpConstantNull %text"
        " %failing = OpTypeFunction %void %text %text %int %text %long %long %long %long %long %long",
        "%said = OpPtrCastToGeneric %text %v %result = OpCopyObject %int %id"
        " %call = OpFunctionCall %void %fail %said %none %line %none %first %first %first %first %first %first",
        "%fail = OpFunction %void None %failing %p0 = OpFunctionParameter %text %p1 = OpFunctionParameter %text"
        " %p2 = OpFunctionParameter %int %p3 = OpFunctionParameter %text %p4 = OpFunctionParameter %long"
        " %p5 = OpFunctionParameter %long %p6 = OpFunctionParameter %long %p7 = OpFunctionParameter %long"
        " %p8 = OpFunctionParameter %long %p9 = OpFunctionParameter %long %silent = OpLabel OpReturn OpFunctionEnd");
    open_device(t);
    keep_stderr(t);
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, from_assembly(t, module), ""), "k");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 8 * sizeof(cl_int), NULL));
    EXPECT(outcome(t, kernel, GROUPED(8, 8)) < 0);
    const char *told = strstr(kept_stderr(t), "?:42: ?: assertion `x<2` failed in work-item (0, 0, 0)\n");
    EXPECT(told && !strstr(strchr(told, '\n'), "assertion"));
}
