fftcheck_library(diagnosis FOLDERS . files mistakes USES core reference PRIVATE nlohmann_json::nlohmann_json)
