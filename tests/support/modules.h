/* SPIR-V modules, which spirv-as assembles. */
#pragma once
#include "support/programs.h"

/* A module whose kernel `k` has the argument %out, and stores %result at its global id, which is also %id. */
#define MODULE(capabilities, decorations, globals, body) MODULE_WITH(capabilities, "", decorations, globals, body, "")
#define MODULE_WITH(capabilities, modes, decorations, globals, body, functions)                                    \
    "OpCapability Addresses OpCapability Kernel OpCapability Int64 OpCapability Linkage " capabilities             \
    " %std = OpExtInstImport \"OpenCL.std\" OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k \"k\" %ids"     \
    " " modes " OpDecorate %ids BuiltIn GlobalInvocationId " decorations                                           \
    " %void = OpTypeVoid %bool = OpTypeBool %int = OpTypeInt 32 0 %long = OpTypeInt 64 0 %float = OpTypeFloat 32"  \
    " %long3 = OpTypeVector %long 3 %input = OpTypePointer Input %long3 %ints = OpTypePointer CrossWorkgroup %int" \
    " %kernel = OpTypeFunction %void %ints %ids = OpVariable %input Input " globals                                \
    " %k = OpFunction %void None %kernel %out = OpFunctionParameter %ints %start = OpLabel"                        \
    " %all = OpLoad %long3 %ids %first = OpCompositeExtract %long %all 0 %id = OpUConvert %int %first " body       \
    " %at = OpInBoundsPtrAccessChain %ints %out %first OpStore %at %result OpReturn OpFunctionEnd " functions

#define SQUARES MODULE("", "", "", "%result = OpIMul %int %id %id")

uint32_t *assemble(struct fixture *t, const char *assembly, const char *version, size_t *size);
cl_program from_assembly(struct fixture *t, const char *assembly);
