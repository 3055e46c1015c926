add_library(fftcheck_plugin INTERFACE)
target_include_directories(fftcheck_plugin INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(fftcheck_plugin PROPERTIES EXPORT_NAME plugin)
add_library(fftcheck::plugin ALIAS fftcheck_plugin)

fftcheck_library(adapter SOURCES adapter.cpp plugin_call.cpp USES backends plugin)
fftcheck_backend(host-plugin SOURCES host_module.cpp USES adapter host)
