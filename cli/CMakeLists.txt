fftcheck_library(cli
  SOURCES arguments.cpp case.cpp compare.cpp diagnose.cpp env.cpp fixtures.cpp list.cpp measuring.cpp memory.cpp merge.cpp
          reported_run.cpp repro.cpp
          run.cpp settings.cpp time.cpp
  USES runner reports
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(fftcheck main.cpp)
target_link_libraries(fftcheck PRIVATE fftcheck_cli)

# The program is of no use without what it finds beside itself.
add_dependencies(fftcheck fftcheck-worker fftcheck_fixture_data)
foreach(backend cufft opencv fftw opencv-cpu)
  if(TARGET fftcheck_backend_${backend})
    add_dependencies(fftcheck fftcheck_backend_${backend})
  endif()
endforeach()
