# libcharcl-compiler.so, with its own hidden copy of LLVM, Clang and the C++ library, and the built-ins inside it.

function(ask_llvm variable)
    execute_process(COMMAND ${llvm_config} --link-static ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm(llvm_include_dir --includedir)
ask_llvm(llvm_library_dir --libdir)
ask_llvm(llvm_libraries --libs native orcjit passes linker irreader coverage lto option plugins windowsdriver
         frontenddriver frontendhlsl frontendopenmp)
separate_arguments(llvm_libraries)
set(clang_libraries CodeGen Frontend Options Parse Serialization Sema Analysis AnalysisLifetimeSafety ASTMatchers
                    APINotes Edit AST Lex Basic Support)
list(TRANSFORM clang_libraries PREPEND -lclang)
set(clang_headers ${llvm_library_dir}/clang/22/include)

add_library(charcl-llvm INTERFACE)
target_include_directories(charcl-llvm SYSTEM INTERFACE ${llvm_include_dir})
target_compile_options(charcl-llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
target_link_directories(charcl-llvm INTERFACE ${llvm_library_dir})
target_link_libraries(charcl-llvm INTERFACE ${clang_libraries} ${llvm_libraries} ${support_libraries})
target_link_options(charcl-llvm INTERFACE -static-libstdc++ LINKER:--gc-sections,--as-needed)

# These two take longest to make, and sanitizers change neither. The built-ins are the same for every processor.
if(CHARCL_PLAIN_BUILD AND NOT CMAKE_CROSSCOMPILING)
    add_library(charcl-clang INTERFACE)
    target_link_libraries(charcl-clang INTERFACE ${CHARCL_PLAIN_BUILD}/src/compiler/libcharcl-clang.a charcl-llvm)
else()
    add_library(charcl-clang STATIC frontend/clang.cpp)
    target_link_libraries(charcl-clang PUBLIC charcl-llvm)
endif()
if(CHARCL_PLAIN_BUILD)
    set(builtins ${CHARCL_PLAIN_BUILD}/src/compiler/builtins.bin)
else()
    set(builtins ${CMAKE_CURRENT_BINARY_DIR}/builtins.bin)
    include(builtins/packs.cmake)
endif()
set_source_files_properties(builtins/library.c PROPERTIES
    COMPILE_DEFINITIONS BUILTINS_PATH="${builtins}" OBJECT_DEPENDS ${builtins})
set(frontend ${CMAKE_CURRENT_SOURCE_DIR}/frontend)
set_source_files_properties(frontend/source.c PROPERTIES
    COMPILE_DEFINITIONS "BASE_HEADER_PATH=\"${clang_headers}/opencl-c-base.h\";FRONTEND_PATH=\"${frontend}\""
    OBJECT_DEPENDS "${clang_headers}/opencl-c-base.h;${frontend}/prelude.cl;${frontend}/extensions.cl")

find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)
find_program(PYTHON python3 REQUIRED)
set(spirv_names ${CMAKE_CURRENT_BINARY_DIR}/spirv_names.inc)
add_custom_command(
    OUTPUT ${spirv_names}
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/frontend/spirv/names.py ${SPIRV_HEADERS_DIR}/spirv/unified1 ${spirv_names}
    DEPENDS frontend/spirv/names.py)
set_source_files_properties(frontend/spirv/names.c PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR} OBJECT_DEPENDS ${spirv_names})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp ../base/*.c)
list(FILTER sources EXCLUDE REGEX "/compiler/(tools/.*|frontend/clang.cpp)$")
add_library(charcl-compiler-objects OBJECT ${sources})
target_link_libraries(charcl-compiler-objects PUBLIC charcl-llvm Threads::Threads)

add_library(charcl-compiler SHARED)
target_link_libraries(charcl-compiler PRIVATE charcl-compiler-objects charcl-clang)
set_target_properties(charcl-compiler PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(charcl-compiler PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--undefined-version,-Bsymbolic
    LINKER:-z,nodelete,--build-id ${compact_relocations}
    LINKER:--wrap=__cxa_atexit,--wrap=malloc,--wrap=aligned_alloc
    LINKER:--wrap=pthread_mutex_lock,--wrap=pthread_mutex_unlock,--wrap=pthread_once
    LINKER:--wrap=pthread_rwlock_rdlock,--wrap=pthread_rwlock_wrlock,--wrap=pthread_rwlock_unlock
    LINKER:--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release)
# Only generated code calls these.
target_link_libraries(charcl-compiler PRIVATE -Wl,--push-state,--no-as-needed -lsleef -lm -lgcc_s -Wl,--pop-state)

add_executable(charcl-cc tools/cc.c)
target_link_libraries(charcl-cc PRIVATE charcl-compiler)
