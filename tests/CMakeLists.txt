find_package(GTest REQUIRED)
include(GoogleTest)

fftcheck_backend(mutant SOURCES mutants/module.cpp mutants/model_backend.cpp mutants/mutants.cpp USES host reference)
set_target_properties(fftcheck_backend_mutant PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(fftcheck_faulty_plugin MODULE plugins/faulty.cpp)
target_link_libraries(fftcheck_faulty_plugin PRIVATE fftcheck::plugin fftcheck_options)
set_target_properties(fftcheck_faulty_plugin PROPERTIES PREFIX "" OUTPUT_NAME faulty)

add_library(fftcheck_test_paths INTERFACE)
target_compile_definitions(fftcheck_test_paths INTERFACE
  FFTCHECK_SOURCE="${PROJECT_SOURCE_DIR}"
  FFTCHECK_PROGRAM="$<TARGET_FILE:fftcheck>"
  FFTCHECK_CTEST_PROGRAM="$<TARGET_FILE:fftcheck-ctest>"
  FFTCHECK_FAULTY_PLUGIN="$<TARGET_FILE:fftcheck_faulty_plugin>"
  FFTCHECK_MUTANT_MODULE="$<TARGET_FILE:fftcheck_backend_mutant>")

add_subdirectory(benchmark)
add_subdirectory(record)
add_subdirectory(watch)

add_executable(fftcheck-library-tests library/library_test.cpp)
target_link_libraries(fftcheck-library-tests PRIVATE fftcheck::fftcheck fftcheck_options rapidcheck GTest::gmock_main)
target_compile_options(fftcheck-library-tests PRIVATE -O1)
gtest_add_tests(TARGET fftcheck-library-tests TEST_PREFIX unit. TEST_LIST library_tests)
set_tests_properties(${library_tests} PROPERTIES LABELS unit)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp cli/*.cpp diagnosis/*.cpp)
add_executable(fftcheck-unit-tests ${sources} mutants/model_backend.cpp mutants/mutants.cpp mutants/mutants_test.cpp)
target_link_libraries(fftcheck-unit-tests PRIVATE
  fftcheck_cli fftcheck_host fftcheck_test_paths rapidcheck nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(fftcheck-unit-tests PRIVATE
  FFTCHECK_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
  FFTCHECK_FFTW_FLAGS="-idirafter ${FFTW_INCLUDE_DIR} ${FFTW_LIBRARY_fftw3} ${FFTW_LIBRARY_fftw3f}"
  FFTCHECK_RECORDED="$<TARGET_FILE:fftcheck_recorded>"
  FFTCHECK_FAKE_CUFFT="$<TARGET_FILE:fftcheck_fake_cufft>")
# GoogleTest, RapidCheck and JSON take longer to parse than most test files take to compile.
if(NOT DEFINED CMAKE_UNITY_BUILD OR CMAKE_UNITY_BUILD)
  set_target_properties(fftcheck-unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
endif()
target_compile_options(fftcheck-unit-tests PRIVATE -O1)
gtest_discover_tests(fftcheck-unit-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX unit. PROPERTIES LABELS unit)
