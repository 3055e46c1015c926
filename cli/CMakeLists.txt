fftcheck_library(cli
  SOURCES arguments.cpp case.cpp diagnose.cpp env.cpp fixtures.cpp list.cpp measuring.cpp memory.cpp reported_run.cpp
          run.cpp settings.cpp time.cpp
  USES runner reports
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(fftcheck main.cpp)
target_link_libraries(fftcheck PRIVATE fftcheck_cli)
