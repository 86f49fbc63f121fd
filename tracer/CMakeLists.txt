clshim_library(clshim_tracer capture checks findings format hazards record read report timing)
target_link_libraries(clshim_tracer PUBLIC clshim_core)
add_subdirectory(hazards/heap)
