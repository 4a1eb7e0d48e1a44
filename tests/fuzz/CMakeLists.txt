# Links the libFuzzer target NAME.c with the files under src/ that it exercises. `ninja fuzzers` builds them all.
add_custom_target(fuzzers)
function(add_fuzzer name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE sources)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.c ${sources})
    set(flags -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(fuzz-${name} PRIVATE ${flags} -Wno-missing-prototypes)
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
add_fuzzer(spirv_words compiler/frontend/spirv_words.c compiler/frontend/translator.c)
target_link_libraries(fuzz-container PRIVATE xxhash)
target_link_libraries(fuzz-cache_entry PRIVATE xxhash)
