fftcheck_library(diagnosis FOLDERS . files mistakes search USES core reference PRIVATE nlohmann_json::nlohmann_json)
