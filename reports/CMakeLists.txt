fftcheck_library(reports FOLDERS . formats reproducer USES fixtures PRIVATE nlohmann_json::nlohmann_json)
