find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

add_executable(picture picture.c)
target_link_libraries(picture PRIVATE OpenCL::OpenCL PNG::PNG m)

# MPI is large, so only those who run the tests are asked to install it.
if(BUILD_TESTING)
    # Not FindMPI: it asks mpicc, a script that fails in a folder with a space in its name.
    find_path(MPICH_INCLUDE_DIR mpi.h PATH_SUFFIXES mpich REQUIRED)
    find_library(MPICH_LIBRARY NAMES mpich mpi REQUIRED)
    add_executable(stencil stencil.c)
    target_include_directories(stencil SYSTEM PRIVATE ${MPICH_INCLUDE_DIR})
    target_link_libraries(stencil PRIVATE OpenCL::OpenCL ${MPICH_LIBRARY})
endif()
