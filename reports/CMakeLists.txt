fftcheck_library(reports
  SOURCES json_report.cpp progress.cpp table.cpp tally.cpp terminal.cpp
  USES core
  PRIVATE nlohmann_json::nlohmann_json)
