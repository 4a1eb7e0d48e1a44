# cpack reads this once for each format.
if(CPACK_GENERATOR STREQUAL DEB)
    set(CPACK_SET_DESTDIR ON)
    set(CPACK_INSTALL_PREFIX /usr)
else()
    set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/relocate.cmake)
endif()
