find_package(OpenCL REQUIRED)

foreach(name launch once overheads)
    add_executable(bench-${name} ${name}.c)
    target_link_libraries(bench-${name} PRIVATE OpenCL::OpenCL m)
endforeach()
