/* What clGetExtensionFunctionAddress finds. */
// clang-format off
ENTRY(clIcdGetPlatformIDsKHR)
ENTRY(clGetPlatformInfo)
ENTRY(clGetKernelSuggestedLocalWorkSize)
ENTRY(clGetKernelSuggestedLocalWorkSizeKHR)
ENTRY(clGetKernelSubGroupInfoKHR)
ENTRY(clSetKernelArgDevicePointerEXT)
ENTRY(clSetKernelArgMemPointerINTEL)
