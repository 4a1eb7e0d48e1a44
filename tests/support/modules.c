#include "support/modules.h"

uint32_t *assemble(struct fixture *t, const char *assembly, const char *version, size_t *size)
{
    const char *input = scratch_path(t, "module.txt"), *module = scratch_path(t, "module.spv"), *output;
    write_file(input, assembly, strlen(assembly));
    EXPECT_THAT(!RUN_PROGRAM(t, &output, "spirv-as", "--target-env", version, input, "-o", module), "%s", output);
    return (uint32_t *)read_file(t, module, size);
}

cl_program from_assembly(struct fixture *t, const char *assembly)
{
    size_t size;
    const void *il = assemble(t, assembly, "spv1.6", &size);
    return MAKE(t, clCreateProgramWithIL, t->context, il, size);
}
