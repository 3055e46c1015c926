# A project that takes fftcheck by FetchContent. scripts/test-sanitized.sh builds it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(fftcheck GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(fftcheck)

enable_testing()
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE fftcheck::fftcheck)
add_test(NAME consumer COMMAND consumer)
