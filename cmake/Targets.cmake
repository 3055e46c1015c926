# How every target of the project is built, and where it lands: programs in bin/, the worker and the backends'
# modules in lib/fftcheck/, fixtures in share/fftcheck/. Programs find the rest relative to themselves.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(FFTCHECK_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/fftcheck)
set(FFTCHECK_SHARE_DIR ${PROJECT_BINARY_DIR}/share/fftcheck)

add_library(fftcheck_options INTERFACE)
target_include_directories(fftcheck_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
# Fused multiply-adds would make the generated inputs differ between processors.
target_compile_options(fftcheck_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers;-ffp-contract=off>")
if(FFTCHECK_WARNINGS_AS_ERRORS)
  target_compile_options(fftcheck_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()

# fftcheck_library(NAME SOURCES ... [USES other folders] [PRIVATE outside libraries])
function(fftcheck_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND fftcheck_)
  add_library(fftcheck_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(fftcheck_${name} PUBLIC fftcheck_options ${ARG_USES} PRIVATE ${ARG_PRIVATE})
endfunction()

# fftcheck_backend(NAME SOURCES ... [USES ...] [PRIVATE ...]) makes the module lib/fftcheck/NAME.so.
function(fftcheck_backend name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND fftcheck_)
  add_library(fftcheck_backend_${name} MODULE ${ARG_SOURCES})
  target_link_libraries(fftcheck_backend_${name} PRIVATE ${ARG_USES} ${ARG_PRIVATE})
  target_link_options(fftcheck_backend_${name} PRIVATE $<HOST_LINK:LINKER:--no-undefined>)
  set_target_properties(fftcheck_backend_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${FFTCHECK_MODULE_DIR})
  set_property(GLOBAL APPEND PROPERTY FFTCHECK_MODULES fftcheck_backend_${name})
endfunction()
