clshim_library(clshim_tracer checks findings hazards record read)
target_link_libraries(clshim_tracer PUBLIC clshim_core)
