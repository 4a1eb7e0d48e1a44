find_package(OpenCL REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

add_compile_options(-O1) # more would take longer to compile than it saves

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support_sources})
target_include_directories(test-support PUBLIC .)
target_link_libraries(test-support PUBLIC OpenCL::OpenCL ${CMOCKA_LIBRARY} Threads::Threads m)
target_compile_definitions(test-support PUBLIC
    TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}" TESTS_BUILD_DIR="${CMAKE_CURRENT_BINARY_DIR}"
    CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
    CL_USE_DEPRECATED_OPENCL_2_0_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)
# Values that the host computes must not depend on which products its compiler fuses.
target_compile_options(test-support PUBLIC -ffp-contract=off)
# The fixture's macros nest, and so do their variables.
target_compile_options(test-support PUBLIC -Wno-shadow)

# A mode is a way to make code, given as the settings that select it.
set(mode_default "")
set(mode_plain CHARCL_SPECIALIZE=never)
set(mode_tuned CHARCL_SPECIALIZE=always)
set(mode_shuffle CHARCL_SPECIALIZE=shuffle)
set(mode_tile CHARCL_SPECIALIZE=always CHARCL_WIDTH=8x2x2)
set(mode_checked CHARCL_CHECK=1 CHARCL_CHECK_EXITCODE=1)
set(mode_debugged CHARCL_BUILD_OPTIONS=-g)
foreach(width 1 4 8 16)
    set(mode_width${width} CHARCL_WIDTH=${width} CHARCL_SPECIALIZE=never)
endforeach()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(mode_avx2 CHARCL_CPU=haswell CHARCL_SPECIALIZE=always)
    set(mode_sse4 CHARCL_CPU=nehalem CHARCL_SPECIALIZE=never)
endif()
set(kernel_modes default width1 width4 width8 width16 tuned tile avx2 sse4)

# Adds the test NAME/MODE, which runs a command on the driver in this build folder.
function(add_driver_test name mode)
    if(NOT DEFINED mode_${mode})
        return()
    endif()
    set(environment OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors CHARCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache
                    ${mode_${mode}})
    # After a fault in a pass the driver falls back to simpler code, and only its log tells.
    if(NOT mode STREQUAL default)
        list(APPEND environment CHARCL_LOG=1)
    endif()
    add_test(NAME ${name}/${mode} COMMAND ${ARGN})
    set_tests_properties(${name}/${mode} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                         FAIL_REGULAR_EXPRESSION "internal error")
endfunction()

# Makes FOLDER/NAME.c into the program tests/FOLDER/NAME, and runs it in each of the modes.
function(add_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_custom_target(${folder}-tests)
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${folder}-${name} ${source})
        target_link_libraries(${folder}-${name} PRIVATE test-support)
        set_target_properties(${folder}-${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
        add_dependencies(${folder}-tests ${folder}-${name})
        foreach(mode ${ARGN})
            add_driver_test(${folder}/${name} ${mode} ${folder}-${name})
        endforeach()
    endforeach()
endfunction()

add_test_folder(api default)
add_test_folder(kernels ${kernel_modes})
add_test_folder(builtins default plain sse4)
add_test_folder(stress default)
set_target_properties(stress-foreign_llvm stress-nodes PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(stress-nodes PRIVATE hwloc)
add_test_folder(debugging default)
add_test_folder(clients default)

add_executable(clients-boost_compute clients/boost_compute.cpp)
target_link_libraries(clients-boost_compute PRIVATE OpenCL::OpenCL Threads::Threads)
target_compile_options(clients-boost_compute PRIVATE -O0) # its templates take long to optimize
set_target_properties(clients-boost_compute PROPERTIES OUTPUT_NAME boost_compute RUNTIME_OUTPUT_DIRECTORY clients)
add_driver_test(clients/boost_compute default clients-boost_compute)

file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.c)
add_executable(random-kernels ${generator_sources})
target_include_directories(random-kernels PRIVATE .)
target_compile_options(random-kernels PRIVATE -ffp-contract=off)
target_link_libraries(random-kernels PRIVATE OpenCL::OpenCL m)
set(first_seed 0)
set(random_options_checked --strict)
set(random_options_shuffle --brief --count 200)
foreach(mode ${kernel_modes} checked debugged shuffle)
    add_driver_test(generator/random ${mode} random-kernels --first ${first_seed} --count 60 ${random_options_${mode}})
    math(EXPR first_seed "${first_seed} + 60")
endforeach()

add_subdirectory(fuzz)
add_subdirectory(traffic)
