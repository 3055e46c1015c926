fftcheck_library(core
  SOURCES array.cpp bytes.cpp case.cpp case_options.cpp case_text.cpp deviation.cpp json.cpp layout.cpp limits.cpp
          neighbours.cpp parallel.cpp result.cpp result_list.cpp shape.cpp size_class.cpp text.cpp text_file.cpp
  PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(fftcheck_core PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
