/* What clGetExtensionFunctionAddress finds. */
// clang-format off
ENTRY(clIcdGetPlatformIDsKHR)
ENTRY(clGetPlatformInfo)
