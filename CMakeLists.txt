cmake_minimum_required(VERSION 3.25)
project(CharCL VERSION 0.1.0 DESCRIPTION "An OpenCL driver for CPUs" LANGUAGES C CXX)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 CHARCL_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
add_link_options(-fuse-ld=lld)
include_directories(include src)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

add_subdirectory(icd)
add_subdirectory(tests)
