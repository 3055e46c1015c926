fftcheck_library(properties FOLDERS . checks generators harness laws USES backends reference diagnosis PRIVATE rapidcheck)
