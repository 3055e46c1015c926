# ../OpenCV.cmake configures this project to learn whether OpenCV can be used. Finding none is no failure.
cmake_minimum_required(VERSION 3.22)
project(opencv_trial LANGUAGES CXX)

find_package(OpenCV QUIET COMPONENTS core OPTIONAL_COMPONENTS cudaarithm)
if(NOT OpenCV_FOUND)
  return()
endif()
if(OpenCV_VERSION VERSION_LESS 4.5)
  message(FATAL_ERROR "OpenCV ${OpenCV_VERSION} is older than 4.5")
endif()

set(CMAKE_CXX_STANDARD 17)
if(OpenCV_cudaarithm_FOUND)
  set(program "#include <opencv2/cudaarithm.hpp>\nint main() { return cv::cuda::createConvolution().empty(); }")
else()
  set(program "#include <opencv2/core.hpp>\nint main() { return cv::getVersionString().empty(); }")
endif()
file(WRITE ${PROJECT_BINARY_DIR}/trial.cpp "${program}\n")
try_compile(links ${PROJECT_BINARY_DIR}/link ${PROJECT_BINARY_DIR}/trial.cpp LINK_LIBRARIES ${OpenCV_LIBS}
  OUTPUT_VARIABLE output)
if(NOT links)
  message(FATAL_ERROR "A program does not compile or link with this OpenCV:\n${output}")
endif()
