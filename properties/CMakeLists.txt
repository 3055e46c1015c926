file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
fftcheck_library(properties SOURCES ${sources} USES core reference diagnosis PRIVATE rapidcheck)
