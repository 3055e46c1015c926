if(NOT FFTCHECK_HAS_CUDA)
  return()
endif()

fftcheck_library(device
  SOURCES cuda/device.cpp cuda/device_backend.cpp cuda/fftshift.cu cuda/outer_product_kernels.cu
          cuda/outer_products.cpp cuda/resources.cpp cufft/api.cpp
  USES core)
target_link_libraries(fftcheck_device PUBLIC CUDA::cudart_static)

fftcheck_backend(cufft
  SOURCES cufft/backend.cpp cufft/callbacks.cpp cufft/contract.cpp cufft/plan.cpp cufft/request.cpp cufft/scenarios.cpp
  USES device)

if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.6)
  find_program(FFTCHECK_BIN2C bin2c HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set(arch ${FFTCHECK_OLDEST_ARCHITECTURE})
  foreach(name load_callbacks store_callbacks)
    add_custom_command(OUTPUT ${generated}/${name}.inc
      COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -I${PROJECT_SOURCE_DIR} -gencode arch=compute_${arch},code=lto_${arch}
              -dc -fatbin ${CMAKE_CURRENT_SOURCE_DIR}/cufft/${name}.cu -o ${name}.fatbin
      COMMAND ${FFTCHECK_BIN2C} --const --static --type longlong --name ${name} ${name}.fatbin > ${generated}/${name}.inc
      DEPENDS cufft/${name}.cu ${PROJECT_SOURCE_DIR}/core/callback_gains.hpp)
    target_sources(fftcheck_backend_cufft PRIVATE ${generated}/${name}.inc)
  endforeach()
  target_compile_definitions(fftcheck_backend_cufft PRIVATE FFTCHECK_CALLBACK_FATBINS)
endif()

if(FFTCHECK_HAS_OPENCV_CUDA)
  fftcheck_backend(opencv SOURCES opencv/backend.cpp opencv/plan.cpp USES device opencv_cpu PRIVATE opencv_cudaarithm)
endif()
