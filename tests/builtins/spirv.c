/* SPIR-V's instructions, above all in forms that Clang never writes but other compilers do. */
#include "support/modules.h"

#include <math.h>

enum { ITEMS = 37 };

/* %x is the global id less 9, and %real the same as a float. */
#define GLOBALS                                                                                             \
    "%char = OpTypeInt 8 0 %short = OpTypeInt 16 0 %int2 = OpTypeVector %int 2 %int4 = OpTypeVector %int 4" \
    " %c0 = OpConstant %int 0 %c1 = OpConstant %int 1 %c2 = OpConstant %int 2 %c3 = OpConstant %int 3"      \
    " %c9 = OpConstant %int 9 %m4 = OpConstant %int 0xfffffffc %f4 = OpConstant %float 4"                   \
    " %pair = OpTypeStruct %int %int %triple = OpTypeArray %int %c3 %own = OpTypePointer Function %int "
#define INPUTS "%x = OpISub %int %id %c9 %real = OpConvertSToF %float %x "

#define EXPECT_MODULE(module, expected)                                                          \
    do {                                                                                         \
        cl_int out[ITEMS] = { 0 };                                                               \
        cl_kernel kernel = MAKE(t, clCreateKernel, built(t, from_assembly(t, module), ""), "k"); \
        run(t, kernel, GROUPED(ITEMS, ITEMS), OUT(out));                                         \
        for (cl_int x = -9; x < ITEMS - 9; x++)                                                  \
            EXPECT_EQ(out[x + 9], (cl_int)(expected));                                           \
    } while (0)
#define EXPECT_RESULT(decorations, globals, body, expected) \
    EXPECT_MODULE(MODULE("", decorations, GLOBALS globals, INPUTS body), expected)

#define HIGH_HALF(opcode) "%both = " opcode " %pair %x %m4 %result = OpCompositeExtract %int %both 1"

TEST(integers_carry_and_take_the_divisors_sign)
{
    EXPECT_RESULT("", "", HIGH_HALF("OpIAddCarry"), (cl_uint)x >= 4);
    EXPECT_RESULT("", "", HIGH_HALF("OpISubBorrow"), (cl_uint)x < (cl_uint)-4);
    EXPECT_RESULT("", "", HIGH_HALF("OpSMulExtended"), x * -4L >> 32);
    EXPECT_RESULT("", "", HIGH_HALF("OpUMulExtended"), (cl_ulong)(cl_uint)x * (cl_uint)-4 >> 32);
    EXPECT_RESULT("", "", "%result = OpSMod %int %x %m4", -(-x & 3));
    EXPECT_RESULT("", "", "%rest = OpFMod %float %real %f4 %result = OpConvertFToS %int %rest", x & 3);
    EXPECT_RESULT("", "", "%wide = OpShiftLeftLogical %long %first %c2 %result = OpUConvert %int %wide", 4 * (x + 9));
    EXPECT_RESULT("", "", "%result = OpBitFieldSExtract %int %x %c1 %c2", (x & 2) / 2 - (x & 4) / 2);
}

TEST(conversions_round_and_saturate_as_decorated)
{
    EXPECT_RESULT("OpDecorate %result FPRoundingMode RTP", "",
                  "%part = OpFDiv %float %real %f4 %result = OpConvertFToS %int %part", ceil(x / 4.0));
    EXPECT_RESULT("OpDecorate %g SaturatedConversion %g = OpDecorationGroup OpGroupDecorate %g %byte", "",
                  "%byte = OpConvertFToU %char %real %result = OpUConvert %int %byte", x < 0 ? 0 : x);
    EXPECT_RESULT(
        "", "%step = OpConstant %int 0x4000", /* to bfloat16, with ties to even */
        "%bits = OpIMul %int %id %step %y = OpBitcast %float %bits !0x417e4 %short %b %y %result = OpUConvert %int %b",
        rint((x + 9) / 4.0));
}

TEST(products_are_fused_unless_that_is_forbidden)
{
#define SQUARE_LESS_ITSELF(modes, decorations)                                                                         \
    MODULE_WITH("", modes, decorations, GLOBALS "%big = OpConstant %float 4097 %rounded = OpConstant %float 16785408", \
                INPUTS "%zero = OpFSub %float %real %real %y = OpFAdd %float %big %zero %square = OpFMul %float %y %y" \
                       " %error = OpFSub %float %square %rounded %result = OpConvertFToS %int %error",                 \
                "")
    EXPECT_MODULE(SQUARE_LESS_ITSELF("OpExecutionMode %k ContractionOff", ""), 0);
    EXPECT_MODULE(SQUARE_LESS_ITSELF("", "OpDecorate %square NoContraction"), 0);
}

TEST(composites_are_values)
{
    EXPECT_RESULT("", "",
                  "%a = OpCompositeConstruct %int2 %x %c3 %b = OpCompositeConstruct %int4 %c1 %a %id"
                  " %c = OpVectorShuffle %int4 %a %b 3 0xffffffff 1 5 %i = OpBitwiseAnd %int %x %c3"
                  " %result = OpVectorExtractDynamic %int %c %i",
                  ((cl_int[]){ x, 0, 3, x + 9 })[x & 3]);
    EXPECT_RESULT(
        "",
        "%nest = OpTypeStruct %char %triple %int2 %empty = OpConstantNull %nest %nests = OpTypePointer Function %nest",
        "%a = OpCompositeInsert %nest %x %empty 1 2 %b = OpCompositeInsert %nest %id %empty 2 1"
        " %less = OpSLessThan %bool %x %c2 %c = OpSelect %nest %less %a %b %v = OpVariable %nests Function"
        " OpStore %v %c %i = OpUMod %int %id %c3 %p = OpAccessChain %own %v %c1 %i %y = OpLoad %int %p"
        " %d = OpLoad %nest %v %z = OpCompositeExtract %int %d 2 1 %result = OpIAdd %int %y %z",
        x < 2 ? ((x + 9) % 3 == 2) * x : x + 9);
}

TEST(struct_goes_round_a_loop_and_through_memory)
{
    EXPECT_RESULT(
        "",
        "%ones = OpConstantComposite %pair %c0 %c1 %pairs = OpTypePointer Workgroup %pair"
        " %c37 = OpConstant %int 37 %all37 = OpTypeArray %pair %c37 %tiles = OpTypePointer Workgroup %all37"
        " %tile = OpVariable %tiles Workgroup %fence = OpConstant %int 0x110 %c36 = OpConstant %int 36",
        "OpBranch %loop %loop = OpLabel %p = OpPhi %pair %ones %start %q %loop %a = OpCompositeExtract %int %p 0"
        " %b = OpCompositeExtract %int %p 1 %sum = OpIAdd %int %a %b %q = OpCompositeConstruct %pair %b %sum"
        " %more = OpSLessThan %bool %sum %x OpBranchConditional %more %loop %done %done = OpLabel"
        " %mine = OpAccessChain %pairs %tile %id OpStore %mine %q OpControlBarrier %c2 %c2 %fence"
        " %back = OpLoad %pair %mine %result = OpCompositeExtract %int %back 1",
        x <= 1    ? 1
        : x <= 3  ? x
        : x <= 5  ? 5
        : x <= 8  ? 8
        : x <= 13 ? 13
        : x <= 21 ? 21
                  : 34);
}

TEST(blocks_and_declarations_may_come_in_any_order)
{
    EXPECT_RESULT("", "%late = OpSpecConstantOp %int IAdd %later %c1 %later = OpConstant %int 40",
                  "OpBranch %first_block %second = OpLabel %y = OpIAdd %int %z %late OpBranch %join"
                  " %dead = OpLabel %self = OpIAdd %int %self %self OpBranch %join"
                  " %first_block = OpLabel %z = OpIMul %int %x %c2 OpSwitch %x %second 1 %join 2 %join"
                  " %join = OpLabel %result = OpPhi %int %y %second %self %dead %c0 %first_block %c0 %first_block",
                  x == 1 || x == 2 ? 0 : 2 * x + 41);
}

TEST(addresses_are_constants_and_built_ins_have_them)
{
    EXPECT_RESULT("",
                  "OpTypeForwardPointer %link CrossWorkgroup %node = OpTypeStruct %link %int"
                  " %link = OpTypePointer CrossWorkgroup %node %ring = OpVariable %link CrossWorkgroup %itself"
                  " %itself = OpConstantComposite %node %ring %c9 %links = OpTypePointer CrossWorkgroup %link",
                  "%a = OpAccessChain %links %ring %c0 %next = OpLoad %link %a %b = OpAccessChain %ints %next %c1"
                  " %result = OpLoad %int %b",
                  9);
    EXPECT_RESULT("", "%longs = OpTypePointer Input %long %cast = OpSpecConstantOp %longs Bitcast %ids",
                  "%y = OpLoad %long %cast %result = OpUConvert %int %y", x + 9);
    EXPECT_RESULT("", "",
                  "%p = OpPtrAccessChain %ints %out %x %d = OpPtrDiff %int %p %out %s = OpSizeOf %int %p"
                  " %result = OpIMul %int %d %s",
                  4 * x);
}

TEST(work_groups_fold_vectors_booleans_and_bytes)
{
    EXPECT_RESULT("", "",
                  "%v = OpCompositeConstruct %int2 %c1 %x %s = OpGroupSMin %int2 %c2 Reduce %v"
                  " %result = OpCompositeExtract %int %s 1",
                  -9);
    EXPECT_RESULT("", "",
                  "%b = OpSLessThan %bool %x %c3 %s = OpGroupLogicalAndKHR %bool %c2 ExclusiveScan %b"
                  " %result = OpSelect %int %s %c1 %c0",
                  x <= 3);
    EXPECT_RESULT("", "",
                  "%b = OpSConvert %char %x %s = OpGroupSMin %char %c2 ExclusiveScan %b %result = OpSConvert %int %s",
                  x == -9 ? CL_CHAR_MAX : -9);
}

TEST(own_function_may_have_the_name_of_a_built_in)
{
    EXPECT_MODULE(
        MODULE_WITH("", "", "OpDecorate %f LinkageAttributes \"_Z3absi\" Export",
                    GLOBALS "%unary = OpTypeFunction %int %int", INPUTS "%result = OpFunctionCall %int %f %x",
                    "%f = OpFunction %int None %unary %p = OpFunctionParameter %int %l = OpLabel"
                    " %a = OpExtInst %int %std s_abs %p %b = OpIAdd %int %a %c1 OpReturnValue %b OpFunctionEnd"),
        abs(x) + 1);
}

TEST(integers_and_vectors_have_any_width)
{
    EXPECT_RESULT("", "%huge = OpTypeInt 128 0 %odd = OpTypeInt 5 0 %c70 = OpConstant %int 70",
                  "%a = OpSConvert %huge %x %b = OpShiftLeftLogical %huge %a %c70 %three = OpUConvert %huge %c3"
                  " %c = OpIMul %huge %b %three %d = OpSDiv %huge %c %three %e = OpShiftRightArithmetic %huge %d %c70"
                  " %f = OpUConvert %odd %e %g = OpIAdd %odd %f %f %result = OpUConvert %int %g",
                  2 * x & 31);
    EXPECT_RESULT(
        "",
        "%int5 = OpTypeVector %int 5 %bool5 = OpTypeVector %bool 5 %flags = OpTypePointer Function %bool5"
        " %steps = OpConstantComposite %int5 %c0 %c1 %c2 %c3 %c9",
        "%v = OpCompositeConstruct %int5 %x %x %x %x %x %less = OpSLessThan %bool5 %v %steps"
        " %kept = OpVariable %flags Function OpStore %kept %less %back = OpLoad %bool5 %kept"
        " %most = OpSelect %int5 %back %steps %v %i = OpUMod %int %id %c3 %y = OpVectorExtractDynamic %int %most %i"
        " %any = OpAny %bool %back %result = OpSelect %int %any %y %m4",
        x >= 9            ? -4
        : x < (x + 9) % 3 ? (x + 9) % 3
                          : x);
}

TEST(large_array_is_a_value_too)
{
    EXPECT_MODULE(
        MODULE_WITH("", "", "",
                    GLOBALS "%n = OpConstant %int 300 %row = OpTypeArray %int %n %rows = OpTypePointer Function %row"
                            " %zeros = OpConstantNull %row %changing = OpTypeFunction %row %row %int",
                    INPUTS "%v = OpVariable %rows Function %zeros %w = OpVariable %rows Function"
                           " %p = OpAccessChain %own %v %id OpStore %p %x %a = OpLoad %row %v"
                           " %b = OpFunctionCall %row %f %a %c9 OpStore %w %b %j = OpBitwiseAnd %int %id %m4"
                           " %q = OpAccessChain %own %w %j %result = OpLoad %int %q",
                    "%f = OpFunction %row None %changing %old = OpFunctionParameter %row %y = OpFunctionParameter %int"
                    " %l = OpLabel %new = OpCompositeInsert %row %y %old 4 OpReturnValue %new OpFunctionEnd"),
        (x + 9) / 4 == 1 ? 9
        : (x + 9) % 4    ? 0
                         : x);
}

TEST(loop_may_have_two_entries)
{
    EXPECT_RESULT("", "",
                  "%less = OpSLessThan %bool %x %c0 OpBranchConditional %less %one %other"
                  " %one = OpLabel %a = OpPhi %int %x %start %d %other %b = OpIAdd %int %a %c1 OpBranch %other"
                  " %other = OpLabel %c = OpPhi %int %x %start %b %one %d = OpIAdd %int %c %c2"
                  " %more = OpSLessThan %bool %d %c9 OpBranchConditional %more %one %done"
                  " %done = OpLabel %result = OpCopyObject %int %d",
                  x < 0    ? 9 + (x + 9) % 3
                  : x >= 7 ? x + 2
                           : 9 + (x + 2) % 3);
}

TEST(atomics_work_on_narrow_integers)
{
    EXPECT_RESULT("",
                  "%shorts = OpTypePointer Workgroup %short %count = OpVariable %shorts Workgroup"
                  " %none = OpConstantNull %short %fence = OpConstant %int 0x110",
                  "OpAtomicStore %count %c2 %c0 %none OpControlBarrier %c2 %c2 %fence %y = OpUConvert %short %id"
                  " %old = OpAtomicIAdd %short %count %c2 %c0 %y OpControlBarrier %c2 %c2 %fence"
                  " %sum = OpAtomicLoad %short %count %c2 %c0 %result = OpUConvert %int %sum",
                  ITEMS * (ITEMS - 1) / 2);
}

TEST(kernel_takes_a_struct_as_a_value_or_by_its_address)
{
    static const char module[] =
        "OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k \"k\""
        " OpDecorate %b FuncParamAttr ByVal %void = OpTypeVoid %int = OpTypeInt 32 0 %char = OpTypeInt 8 0"
        " %c1 = OpConstant %int 1 %two = OpConstant %int 2 %row = OpTypeArray %int %two %record = OpTypeStruct %char "
        "%row"
        " %ints = OpTypePointer CrossWorkgroup %int %own = OpTypePointer Function %int %place = OpTypePointer Function "
        "%record"
        " %kernel = OpTypeFunction %void %ints %record %place %k = OpFunction %void None %kernel"
        " %out = OpFunctionParameter %ints %a = OpFunctionParameter %record %b = OpFunctionParameter %place %l = "
        "OpLabel"
        " %x = OpCompositeExtract %int %a 1 0 %p = OpAccessChain %own %b %c1 %c1 %y = OpLoad %int %p"
        " %z = OpISub %int %x %y OpStore %out %z OpReturn OpFunctionEnd";
    struct record {
        cl_char tag;
        cl_int row[2];
    };
    cl_int out[1];
    run(t, MAKE(t, clCreateKernel, built(t, from_assembly(t, module), ""), "k"), RANGE(1), OUT(out),
        VALUE(struct record, { 1, { 50, 60 } }), VALUE(struct record, { 2, { 7, 8 } }));
    EXPECT_EQ(out[0], 42);
}
