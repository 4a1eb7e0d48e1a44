# conda-forge pins these itself. The compiler need not be of the version of the LLVM that the driver holds.
c_compiler: [clang]
c_compiler_version: ["21"]
cxx_compiler: [clangxx]
cxx_compiler_version: ["21"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
