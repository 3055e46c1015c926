fftcheck_library(backends FOLDERS interface USES core)
add_subdirectory(cpu)
add_subdirectory(plugin)
