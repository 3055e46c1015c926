cmake_minimum_required(VERSION 3.22)
project(fftcheck VERSION 0.1.0 LANGUAGES CXX)

option(FFTCHECK_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(FFTCHECK_BUILD_TESTS "Build the ctest front end and fftcheck's own tests" ON)
set(FFTCHECK_CUDA AUTO CACHE STRING "Build the GPU backends: AUTO (where a toolkit is found), ON or OFF")

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

foreach(folder core reference diagnosis properties fixtures reports runner cpu gpu cli)
  add_subdirectory(${folder})
endforeach()

if(FFTCHECK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(benchmark)
  add_subdirectory(examples/defects)
  add_subdirectory(tests)
endif()
