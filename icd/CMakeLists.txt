file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clshim SHARED ${sources})
add_dependencies(clshim clshim_generated)
target_link_libraries(clshim PRIVATE clshim_tracer clshim_stubs)
# -Bsymbolic: our cl* symbols must never bind to a loader's. nodelete: handles point into us.
set(symbols ${PROJECT_BINARY_DIR}/generated/symbols.map)
target_link_options(clshim PRIVATE
    LINKER:-Bsymbolic LINKER:-z,nodelete "LINKER:--version-script=${symbols}")
if(NOT CLSHIM_SANITIZE)
    target_link_options(clshim PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(clshim PROPERTIES LINK_DEPENDS ${symbols})
# It declares the layer functions itself, and the entry points take long enough alone.
set_source_files_properties(layer.cpp entry_points.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The names under which programs open a loader; the launcher puts this directory first on their path.
set(aliases ${PROJECT_BINARY_DIR}/${CLSHIM_PRIVATE_DIR}/loader)
file(MAKE_DIRECTORY ${aliases})
foreach(name libOpenCL.so libOpenCL.so.1 libclshim.so)
    file(CREATE_LINK ../../libclshim.so ${aliases}/${name} SYMBOLIC)
endforeach()

# Loaders need an absolute path in an .icd file, so each tree gets its own.
file(WRITE ${PROJECT_BINARY_DIR}/share/clshim/vendors/clshim.icd "${PROJECT_BINARY_DIR}/lib/libclshim.so\n")
install(TARGETS clshim EXPORT clshim LIBRARY DESTINATION lib)
install(DIRECTORY ${aliases} DESTINATION ${CLSHIM_PRIVATE_DIR})
install(CODE [[
    get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
    set(icd "${prefix}/share/clshim/vendors/clshim.icd")
    file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libclshim.so\n")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
]])
