# A tarball can be unpacked anywhere, so its .icd file leaves the folder to the library search path.
file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/etc/OpenCL/vendors/charcl.icd "libcharcl.so\n")
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../packaging/register DESTINATION ${CPACK_TEMPORARY_DIRECTORY})
if(NOT CPACK_CHARCL_HWLOC)
    return()
endif()

# The loader skips a driver that lacks a library, without a word. So the one that the driver needs to start comes along.
file(REAL_PATH ${CPACK_CHARCL_HWLOC} hwloc)
file(COPY_FILE ${hwloc} ${CPACK_TEMPORARY_DIRECTORY}/lib/charcl/libhwloc.so.15)
set(notice /usr/share/doc/libhwloc15/copyright)
if(EXISTS ${notice})
    file(COPY_FILE ${notice} ${CPACK_TEMPORARY_DIRECTORY}/share/doc/charcl/third-party/libhwloc15)
endif()
