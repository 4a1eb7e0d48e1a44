# A tarball can be unpacked anywhere, so its .icd file leaves the folder to the library search path.
file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/etc/OpenCL/vendors/charcl.icd "libcharcl.so\n")
