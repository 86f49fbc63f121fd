foreach(name demo reduction radix_sort)
    clshim_client(${name}.c)
endforeach()
