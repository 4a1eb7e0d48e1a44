/* Programs from SPIR-V, which spirv-as assembles here. */
#include "support/commands.h"
#include "support/modules.h"

static void expect_squares(struct fixture *t, cl_program program)
{
    cl_int out[37] = { 0 };
    run(t, MAKE(t, clCreateKernel, program, "k"), RANGE(37), OUT(out));
    EXPECT_EACH(out, 37, i * i);
}

TEST(exactly_the_reported_versions_run)
{
    const char *reported = QUERY_TEXT(t, clGetDeviceInfo, t->device, CL_DEVICE_IL_VERSION);
    EXPECT_CONTAINS(reported, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6");
    FOR(minor, 8) {
        size_t size;
        uint32_t *il = assemble(t, SQUARES, "spv1.0", &size);
        il[1] |= minor << 8;
        if (strstr(reported, text(t, "SPIR-V_1.%zu", minor)))
            expect_squares(t, built(t, MAKE(t, clCreateProgramWithIL, t->context, il, size), ""));
        else
            EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, t->context, il, size);
    }
}

TEST(module_is_given_back_and_has_a_binary)
{
    size_t size, size_back;
    const void *il = assemble(t, SQUARES, "spv1.0", &size);
    clCreateProgramWithILKHR_fn create =
        clGetExtensionFunctionAddressForPlatform(t->platform, "clCreateProgramWithILKHR");
    cl_program program = built(t, MAKE(t, create, t->context, il, size), "-cl-fast-relaxed-math -D IGNORED");
    char *back = allocate(t, size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_IL, size, back, &size_back));
    EXPECT_EQ(size_back, size);
    EXPECT_BYTES(back, il, size);
    const void *binary = binary_of(t, program, &size);
    expect_squares(t, built(t, program_from_binary(t, binary, size), ""));
}

TEST(specialization_constants_apply_to_the_next_build)
{
    cl_program program = from_assembly(
        t, MODULE("", "OpDecorate %flag SpecId 1 OpDecorate %wide SpecId 7",
                  "%flag = OpSpecConstantFalse %bool %wide = OpSpecConstant %long 0x300000000 %n = OpConstant %long 32",
                  "%high = OpShiftRightLogical %long %wide %n %value = OpUConvert %int %high"
                  " %minus = OpSNegate %int %value %result = OpSelect %int %flag %minus %value"));
    EXPECT_EQ(result_of(t, built(t, program, "")), 3);
    EXPECT_OK(clSetProgramSpecializationConstant(program, 7, 8, &(cl_ulong){ 4ul << 32 }));
    EXPECT_OK(clSetProgramSpecializationConstant(program, 7, 8, &(cl_ulong){ 5ul << 32 }));
    EXPECT_OK(clSetProgramSpecializationConstant(program, 1, 1, &(cl_uchar){ 1 }));
    EXPECT_EQ(result_of(t, program), 3);
    EXPECT_EQ(result_of(t, built(t, program, "")), -5);
    EXPECT_EQ(clSetProgramSpecializationConstant(program, 2, 1, "x"), CL_INVALID_SPEC_ID);
    EXPECT_EQ(clSetProgramSpecializationConstant(program, 7, 4, "four"), CL_INVALID_VALUE);
    EXPECT_EQ(clSetProgramSpecializationConstant(program_from(t, ""), 1, 1, "x"), CL_INVALID_PROGRAM);
}

TEST(module_links_with_source)
{
    cl_program caller = from_assembly(t, MODULE("", "OpDecorate %f LinkageAttributes \"square\" Import",
                                                "%unary = OpTypeFunction %int %int %f = OpFunction %int None %unary"
                                                " %x = OpFunctionParameter %int OpFunctionEnd",
                                                "%result = OpFunctionCall %int %f %id"));
    EXPECT_CONTAINS(failed_build(t, caller, "", CL_BUILD_PROGRAM_FAILURE), "'square'");
    cl_program callee = program_from(t, "int square(int x) { return mul24(x, x); }");
    expect_squares(t, LINKED(t, "", compiled(t, caller, ""), compiled(t, callee, "")));
}

TEST(extended_instructions_are_the_built_ins)
{
    const char *module = MODULE("", "", "%two = OpConstant %float 2",
                                "%real = OpConvertUToF %float %id %power = OpExtInst %float %std pow %real %two"
                                " %whole = OpExtInst %float %std rint %power %result = OpConvertFToS %int %whole");
    expect_squares(t, built(t, from_assembly(t, module), ""));
}

TEST(dot_products_read_their_operands_as_the_instruction_says)
{
    const char *module = MODULE(
        "OpCapability DotProduct OpCapability DotProductInput4x8BitPacked OpExtension \"SPV_KHR_integer_dot_product\"",
        "", "%a = OpConstant %int 0x02ff %b = OpConstant %int 0x03fe",
        "%ss = OpSDot %int %a %b PackedVectorFormat4x8Bit %su = OpSUDotAccSat %int %a %b %ss PackedVectorFormat4x8Bit"
        " %uu = OpUDot %int %a %b PackedVectorFormat4x8Bit %result = OpIAdd %int %su %uu");
    EXPECT_EQ(result_of(t, built(t, from_assembly(t, module), "")), (2 + 6) + (-254 + 6) + (255 * 254 + 6));
}

TEST(nontemporal_hint_does_not_change_a_sampling)
{
    static const char module[] =
        "OpCapability Addresses OpCapability Kernel OpCapability ImageBasic OpMemoryModel Physical64 OpenCL"
        " OpEntryPoint Kernel %k \"k\" %void = OpTypeVoid %float = OpTypeFloat 32 %pixel = OpTypeVector %float 4"
        " %place = OpTypeVector %float 2 %image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly %how = OpTypeSampler"
        " %both = OpTypeSampledImage %image %pixels = OpTypePointer CrossWorkgroup %pixel"
        " %kernel = OpTypeFunction %void %pixels %image %how %corner = OpConstantNull %place %top = OpConstant %float 0"
        " %k = OpFunction %void None %kernel %out = OpFunctionParameter %pixels %in = OpFunctionParameter %image"
        " %sampler = OpFunctionParameter %how %start = OpLabel %source = OpSampledImage %both %in %sampler"
        " %colour = OpImageSampleExplicitLod %pixel %source %corner !0x4002 %top" /* Lod|Nontemporal */
        " OpStore %out %colour OpReturn OpFunctionEnd";
    size_t size;
    const void *il = assemble(t, module, "spv1.6", &size);
    cl_program program = built(t, MAKE(t, clCreateProgramWithIL, t->context, il, size), "");
    cl_float colour[4] = { 1, 2, 3, 4 }, out[4] = { 0 };
    cl_mem image = MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){ CL_RGBA, CL_FLOAT },
                        &(cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, 1, 1 }, colour);
    cl_sampler sampler = MAKE(t, clCreateSamplerWithProperties, t->context, NULL);
    run(t, MAKE(t, clCreateKernel, program, "k"), RANGE(1), OUT(out), VALUE(cl_mem, image), VALUE(cl_sampler, sampler));
    EXPECT_EACH(out, 4, colour[i]);
}

TEST(execution_modes_and_decorations_are_the_kernels_limits)
{
    cl_program program = from_assembly(
        t, MODULE_WITH("", "OpExecutionMode %k SubgroupSize 4 OpExecutionModeId %k SubgroupsPerWorkgroupId %two",
                       "OpDecorate %out MaxByteOffset 64", "%two = OpConstant %int 2",
                       "%result = OpCopyObject %int %id", ""));
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, program, ""), "k");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "");
    EXPECT_EQ(QUERY(size_t, clGetKernelSubGroupInfo, kernel, t->device, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, NULL), 2);
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){ buffer(t, 65, NULL) }),
              CL_MAX_SIZE_RESTRICTION_EXCEEDED);
    SET_ARG(kernel, 0, cl_mem, buffer(t, 64, NULL));
    EXPECT_EQ(enqueue(t, kernel, GROUPED(16, 4), NULL), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_OK(enqueue(t, kernel, GROUPED(16, 8), NULL));
    EXPECT_OK(enqueue(t, kernel, RANGE(16), NULL));

    program = from_assembly(
        t, MODULE_WITH("", "OpExecutionModeId %k LocalSizeId %x %one %one", "OpDecorate %x SpecId 3",
                       "%x = OpSpecConstant %int 2 %one = OpConstant %int 1", "%result = OpCopyObject %int %id", ""));
    EXPECT_OK(clSetProgramSpecializationConstant(program, 3, 4, &(cl_int){ 5 }));
    kernel = MAKE(t, clCreateKernel, built(t, program, ""), "k");
    EXPECT_EQ(QUERY(size_t, clGetKernelWorkGroupInfo, kernel, t->device, CL_KERNEL_WORK_GROUP_SIZE), 5);
}

TEST(arguments_have_the_names_and_types_that_the_module_keeps)
{
    cl_program plain =
        from_assembly(t, MODULE_WITH("", "OpName %out \"numbers\"", "", "", "%result = OpCopyObject %int %id", ""));
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, plain, ""), "k");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "numbers");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
    cl_program listed = from_assembly(t, MODULE_WITH("", "%s = OpString \"kernel_arg_type.k.pair<a,b>*,\"", "", "",
                                                     "%result = OpCopyObject %int %id", ""));
    kernel = MAKE(t, clCreateKernel, built(t, listed, ""), "k");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "pair<a,b>*");
}

TEST(host_knows_a_variable_by_its_second_name)
{
    cl_program program =
        built(t,
              from_assembly(t, MODULE("", "OpDecorate %v Constant OpDecorate %v !6188 !3 \"second\"",
                                      "%v = OpVariable %ints CrossWorkgroup", "%result = OpLoad %int %v")),
              "");
    EXPECT_OK(EXTENSION(clEnqueueWriteGlobalVariableINTEL)(t->queue, program, "second", CL_TRUE, 4, 0, &(cl_int){ 9 },
                                                           0, NULL, NULL));
    EXPECT_EQ(result_of(t, program), 9);
}

PROCESS_TEST(perf_is_told_the_lines)
{
    setenv("CHARCL_PERF", "lines", 1);
    setenv("CHARCL_SPECIALIZE", "never", 1); /* a draft, which never runs long, has none */
    open_device(t);
    const char *module = MODULE_WITH("", "%file = OpString \"src/main.jl\"", "", "",
                                     "%result = OpIMul %int %id %id OpLine %file 12 0", "");
    EXPECT_EQ(result_of(t, built(t, from_assembly(t, module), "")), 0);
    const char *path = text(t, "/tmp/perf-%d.map", getpid()), *map = read_file(t, path, NULL);
    unlink(path);
    EXPECT_CONTAINS(map, " kernel.k main.jl:12\n");
}
