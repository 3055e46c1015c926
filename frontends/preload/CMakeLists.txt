fftcheck_library(record SOURCES launch.cpp workload.cpp USES core)

# It is loaded into other people's programs, so it brings no shared library with it, and no sanitizer.
add_library(fftcheck_preload MODULE
  injected/dlsym.cpp injected/loader.cpp injected/lookup.cpp injected/recorder.cpp injected/stand_ins.cpp)
target_link_libraries(fftcheck_preload PRIVATE fftcheck_options Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(fftcheck_preload PRIVATE -O2 -foptimize-sibling-calls -fno-sanitize=all)
target_link_options(fftcheck_preload PRIVATE -static-libstdc++ -static-libgcc -fno-sanitize=all
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/injected/exports.map)
set_target_properties(fftcheck_preload PROPERTIES
  PREFIX "" OUTPUT_NAME record LIBRARY_OUTPUT_DIRECTORY ${FFTCHECK_MODULE_DIR})
