fftcheck_library(reference FOLDERS . USES core PRIVATE fftcheck_fftw)
