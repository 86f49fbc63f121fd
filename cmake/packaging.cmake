# The manual, and the two packages: cpack builds a .deb and a tarball that runs from anywhere.

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/clshim)
install(DIRECTORY docs DESTINATION share/doc/clshim)
# These libraries are compiled in, and their licences ask for their notices to go along.
foreach(package libcli11-dev libfmt-dev libspdlog-dev libxxhash-dev libzstd-dev nlohmann-json3-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION share/doc/clshim/third-party RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clshim maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Tests OpenCL programs without a GPU, traces their calls, and explains their mistakes.")
set(CPACK_PACKAGE_FILE_NAME clshim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/packaged_icd.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang)
include(CPack)
