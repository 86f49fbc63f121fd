# CPack installs into a staging directory, whose path must not end up in the package.
file(GLOB_RECURSE icd "${CPACK_TEMPORARY_DIRECTORY}/*/clshim.icd")
if(CPACK_GENERATOR STREQUAL "DEB")
    file(WRITE "${icd}" "${CPACK_PACKAGING_INSTALL_PREFIX}/lib/libclshim.so\n")
else()
    # clshim doctor writes the whole path once the tarball is unpacked.
    file(WRITE "${icd}" "libclshim.so\n")
endif()
