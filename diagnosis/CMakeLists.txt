fftcheck_library(diagnosis FOLDERS . mistakes search USES core reference PRIVATE nlohmann_json::nlohmann_json)
fftcheck_library(files FOLDERS files USES diagnosis PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(files/readers)
