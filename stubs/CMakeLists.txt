clshim_library(clshim_stubs . results)
target_link_libraries(clshim_stubs PUBLIC clshim_core)
