clshim_library(clshim_tracer capture checks faults findings format hazards record read report timing)
target_link_libraries(clshim_tracer PUBLIC clshim_core)
add_subdirectory(hazards/heap)

# Findings get their source lines from this program, so that libdw stays out of the user's process.
find_library(DW_LIBRARY dw REQUIRED)
add_executable(clshim-locate findings/locator/main.cpp findings/wrappers.cpp)
target_link_libraries(clshim-locate PRIVATE clshim_base ${DW_LIBRARY})
set_target_properties(clshim-locate PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLSHIM_PRIVATE_DIR})
add_dependencies(clshim_tracer clshim-locate)
install(TARGETS clshim-locate DESTINATION ${CLSHIM_PRIVATE_DIR})
