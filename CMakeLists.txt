cmake_minimum_required(VERSION 3.25)
project(CharCL VERSION 0.2.0 DESCRIPTION "An OpenCL driver for CPUs" LANGUAGES C CXX)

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

option(BUILD_TESTING "Build the tests" ON)
option(CHARCL_PORTABLE "Install the libraries that the driver needs along with it; for scripts/toolchain.txt" OFF)
set(CHARCL_SANITIZE "" CACHE STRING "Sanitizers for our C code, as -fsanitize names them")
set(CHARCL_PLAIN_BUILD "" CACHE PATH "A finished build whose Clang front end and built-ins this one takes as they are")
if(CHARCL_SANITIZE)
    # The C++ is mostly LLVM's inline functions, which must match its uninstrumented libraries.
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-g1;-O1;-fsanitize=${CHARCL_SANITIZE};-fno-sanitize-recover=all>")
    # This check reads a mark before each function that is called, which generated code lacks.
    add_compile_options(-fno-sanitize=function)
    add_link_options(-fsanitize=${CHARCL_SANITIZE} -fno-sanitize-link-c++-runtime)
endif()

include(cmake/requirements.cmake)
find_package(Threads REQUIRED)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS}) # apart from the C library until glibc 2.34
enable_testing()

add_subdirectory(src/compiler)
add_subdirectory(icd)
if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
include(cmake/packaging.cmake)
