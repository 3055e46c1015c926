fftcheck_library(diagnosis
  SOURCES arrays.cpp comparison.cpp data_file.cpp diagnose.cpp diagnosis_json.cpp error_shape.cpp evidence.cpp
          execution_mistakes.cpp npy_header.cpp order_mistakes.cpp pitch_mistakes.cpp precision_mistakes.cpp side.cpp
          signatures.cpp spectrum_mistakes.cpp stride_mistakes.cpp users_data.cpp value_mistakes.cpp
  USES core reference
  PRIVATE nlohmann_json::nlohmann_json)
