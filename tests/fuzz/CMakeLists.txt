# Links the libFuzzer target NAME.c with the files under src/ that it exercises. `ninja fuzzers` builds them all.
add_custom_target(fuzzers)
function(add_fuzzer name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE sources)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.c ${sources})
    set(flags -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(fuzz-${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags};-Wno-missing-prototypes>")
    target_link_options(fuzz-${name} PRIVATE ${flags})
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
    add_dependencies(fuzzers fuzz-${name})
endfunction()

add_fuzzer(printf device/cpu/printf.c)

set(arena compiler/support/containers.c ../tests/fuzz/no_llvm.c)
add_fuzzer(options compiler/frontend/options.c ${arena})
add_fuzzer(container compiler/store/container.c ${arena})
add_fuzzer(cache_entry compiler/store/build_entry.c compiler/store/interface.c compiler/store/record.c
           compiler/store/file.c ${arena})
target_link_libraries(fuzz-container PRIVATE xxhash)
target_link_libraries(fuzz-cache_entry PRIVATE xxhash)

# The SPIR-V reader starts from what Clang makes of seed.cl.
file(GLOB reader RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/compiler/frontend/spirv/*.c)
set(support build.c containers.c ir.c job.c llvm_gaps.cpp)
list(TRANSFORM support PREPEND compiler/support/)
add_fuzzer(spirv ${reader} ${support} compiler/builtins/library.c compiler/frontend/portable.c compiler/store/container.c)
set(seed ${CMAKE_CURRENT_BINARY_DIR}/seed.spv)
add_custom_command(
    OUTPUT ${seed}
    COMMAND ${CMAKE_C_COMPILER} --target=spirv64 -cl-std=CL2.0 -O1 -c ${CMAKE_CURRENT_SOURCE_DIR}/seed.cl -o ${seed}
    DEPENDS seed.cl)
target_sources(fuzz-spirv PRIVATE ${seed})
target_compile_definitions(fuzz-spirv PRIVATE SEED="${seed}" BUILTINS_PATH="${PROJECT_BINARY_DIR}/src/compiler/builtins.bin")
target_include_directories(fuzz-spirv PRIVATE ${PROJECT_BINARY_DIR}/src/compiler)
target_link_libraries(fuzz-spirv PRIVATE charcl-llvm)
target_compile_options(fuzz-spirv PRIVATE $<$<COMPILE_LANGUAGE:C>:-ffunction-sections>) # drops how jobs are run
add_dependencies(fuzz-spirv charcl-compiler-objects)
