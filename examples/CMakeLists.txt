find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

add_executable(picture picture.c)
target_link_libraries(picture PRIVATE OpenCL::OpenCL PNG::PNG m)

# MPI is large, so only those who run the tests are asked to install it.
if(BUILD_TESTING)
    find_package(MPI REQUIRED COMPONENTS C)
    add_executable(stencil stencil.c)
    target_include_directories(stencil SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
    target_link_libraries(stencil PRIVATE OpenCL::OpenCL ${MPI_C_LIBRARIES})
endif()
