/* This program exports symbols that stand in for a host's own LLVM. */
#include "support/host.h"
#include <dlfcn.h>

#define STAND_IN(symbol)                                      \
    __attribute__((visibility("default"))) void symbol(void); \
    void symbol(void)                                         \
    {                                                         \
        FAIL("the driver called the host's " #symbol);        \
    }
STAND_IN(LLVMContextCreate)
STAND_IN(LLVMInitializeX86TargetInfo)
STAND_IN(LLVMInitializeAArch64TargetInfo)
STAND_IN(_ZN4llvm11LLVMContextC1Ev)
STAND_IN(_ZN4llvm2cl6Option11addArgumentEv)
STAND_IN(_ZN4llvm3sys14getHostCPUNameEv)
STAND_IN(_ZN4llvm12PassRegistry15getPassRegistryEv)

PROCESS_TEST(driver_never_binds_to_the_hosts_llvm)
{
    EXPECT(dlsym(RTLD_DEFAULT, "LLVMContextCreate"));
    open_device_with_empty_cache(t);
    expect_working(t, 1);
}
