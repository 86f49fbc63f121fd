# Installs what find_package(clshim) needs.

include(CMakePackageConfigHelpers)
set(version_file ${PROJECT_BINARY_DIR}/generated/clshimConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

install(DIRECTORY stubs/include/clshim DESTINATION include)
install(EXPORT clshim NAMESPACE clshim:: FILE clshimTargets.cmake DESTINATION lib/cmake/clshim)
install(FILES cmake/clshimConfig.cmake cmake/clshimConfigTests.cmake cmake/clshimConfigCTest.cmake
              ${version_file}
        DESTINATION lib/cmake/clshim)
