find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

add_executable(picture picture.c)
target_link_libraries(picture PRIVATE OpenCL::OpenCL PNG::PNG m)
