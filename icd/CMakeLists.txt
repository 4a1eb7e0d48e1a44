# libcharcl.so, which every OpenCL program on the machine loads: no LLVM and no C++.
find_library(HWLOC_LIBRARY hwloc REQUIRED)
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../src/base/*.c ../src/api/*.c ../src/core/*.c ../src/device/cpu/*.c)
add_library(charcl SHARED dispatch.c ${sources})
target_compile_definitions(charcl PRIVATE "CL_API_ENTRY=__attribute__((visibility(\"default\")))")
target_include_directories(charcl SYSTEM PRIVATE ${HWLOC_INCLUDE_DIR})
target_link_libraries(charcl PRIVATE ${HWLOC_LIBRARY} m)

# A short command passes through a dozen small files, and calls between them would be a seventh of its cost.
if(NOT CHARCL_SANITIZE)
    target_compile_options(charcl PRIVATE -flto)
    target_link_options(charcl PRIVATE -flto)
endif()

# The loader has functions of the same names as ours, and workers outlive any dlclose.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(charcl PRIVATE LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete,--as-needed)
set_target_properties(charcl PROPERTIES LINK_DEPENDS ${exports})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/charcl.icd INPUT charcl.icd.in)

add_executable(charcl-doctor doctor.c)
add_dependencies(charcl-cc charcl-doctor)
