fftcheck_library(record SOURCES event_reading.cpp launch.cpp workload.cpp USES core)

# What is loaded into other people's programs brings no shared library with it, and no sanitizer.
add_library(fftcheck_injected_options INTERFACE)
target_link_libraries(fftcheck_injected_options INTERFACE fftcheck_options Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(fftcheck_injected_options INTERFACE -O2 -foptimize-sibling-calls -fno-sanitize=all)
target_link_options(fftcheck_injected_options INTERFACE -static-libstdc++ -static-libgcc -fno-sanitize=all
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/injected/exports.map)

add_library(fftcheck_stand_ins OBJECT
  injected/dlsym.cpp injected/loader.cpp injected/lookup.cpp injected/plan_book.cpp injected/stand_ins.cpp)
target_link_libraries(fftcheck_stand_ins PUBLIC fftcheck_injected_options)

add_library(fftcheck_preload MODULE injected/recorder.cpp)
target_link_libraries(fftcheck_preload PRIVATE fftcheck_stand_ins)
set_target_properties(fftcheck_preload PROPERTIES
  PREFIX "" OUTPUT_NAME record LIBRARY_OUTPUT_DIRECTORY ${FFTCHECK_MODULE_DIR})
