find_package(GTest REQUIRED)

fftcheck_program(fftcheck-ctest SOURCES main.cpp USES cli PRIVATE GTest::gtest)
configure_file(CTestTestfile.cmake.in ${FFTCHECK_SHARE_DIR}/CTestTestfile.cmake COPYONLY)
