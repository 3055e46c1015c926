# shellcheck shell=bash

# Nine tenths of cudaarithm's compile time goes into kernels that its transforms never call. This deletes those from the
# copy of opencv_contrib in the folder $1.
drop_other_kernels() {
  find "$1/modules/cudaarithm/src/cuda" -name '*.cu' ! -name mul_spectrums.cu ! -name mul_scalar.cu ! -name mul_mat.cu \
    ! -name copy_make_border.cu -delete
}
