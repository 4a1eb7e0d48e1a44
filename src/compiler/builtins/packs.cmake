# Makes ${builtins}: each file of built-ins becomes a pack, by the same front end that compiles programs.
add_executable(charcl-pack tools/pack.cpp)
target_link_libraries(charcl-pack PRIVATE charcl-clang)
set_target_properties(charcl-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE builtin_sources CONFIGURE_DEPENDS builtins/*.cl)
foreach(source ${builtin_sources})
    cmake_path(GET source STEM name)
    set(pack ${CMAKE_CURRENT_BINARY_DIR}/${name}.pack)
    add_custom_command(
        OUTPUT ${pack}
        COMMAND charcl-pack ${source} ${pack} -x cl -cl-std=CL3.0 -cl-ext=+all -ffp-contract=off -discard-value-names
                -ferror-limit 20 -finclude-default-header -isystem ${clang_headers} -I ${PROJECT_SOURCE_DIR}/src
                -I ${CMAKE_CURRENT_SOURCE_DIR}/builtins -dependency-file ${pack}.d -MT ${pack}
        DEPENDS ${source} charcl-pack
        DEPFILE ${pack}.d
        COMMENT "Compiling built-ins ${name}.cl")
    list(APPEND packs ${pack})
endforeach()
add_custom_command(OUTPUT ${builtins} COMMAND cat /dev/null ${packs} > ${builtins} DEPENDS ${packs})
