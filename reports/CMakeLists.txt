fftcheck_library(reports FOLDERS . formats reproducer USES fixtures PRIVATE nlohmann_json::nlohmann_json)
fftcheck_library(pictures FOLDERS pictures USES reports PRIVATE PNG::PNG)
