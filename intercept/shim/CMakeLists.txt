fftcheck_library(shim FOLDERS . USES core)

# A library that is preloaded into users' programs must bring no shared library with it, and no sanitizer.
add_library(fftcheck_preload_options INTERFACE)
target_link_libraries(fftcheck_preload_options INTERFACE fftcheck_options Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(fftcheck_preload_options INTERFACE -O2 -foptimize-sibling-calls -fno-sanitize=all)
# It is loaded at start-up, so its thread-local variables need no call to find them.
target_compile_options(fftcheck_preload_options INTERFACE -ftls-model=initial-exec -fno-plt)
target_link_options(fftcheck_preload_options INTERFACE -static-libstdc++ -static-libgcc -fno-sanitize=all
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)

file(GLOB sources CONFIGURE_DEPENDS preload/*.cpp)
add_library(fftcheck_interposers OBJECT ${sources})
target_link_libraries(fftcheck_interposers PUBLIC fftcheck_preload_options)
