if(FFTCHECK_HAS_CUDA)
  add_executable(fftcheck-floor floor.cpp)
  target_link_libraries(fftcheck-floor PRIVATE fftcheck_core CUDA::cufft CUDA::cudart_static)
endif()
