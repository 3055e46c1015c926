fftcheck_library(host SOURCES host_backend.cpp USES backends)
fftcheck_backend(fftw SOURCES fftw_backend.cpp USES host reference)

if(TARGET fftcheck_opencv)
  fftcheck_library(opencv_cpu SOURCES opencv_cpu.cpp opencv_matrix.cpp USES host reference)
  target_link_libraries(fftcheck_opencv_cpu PUBLIC fftcheck_opencv)
  fftcheck_backend(opencv-cpu SOURCES opencv_cpu_module.cpp USES opencv_cpu)
endif()
