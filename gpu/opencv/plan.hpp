#pragma once

#include "cpu/opencv_matrix.hpp"

#include <opencv2/cudaarithm.hpp>

namespace fftcheck {

/// One of OpenCV's GPU calls, on matrices that are views of the harness's buffers.
class OpenCvPlan final : public Plan {
public:
    explicit OpenCvPlan(const Case& c);

    void execute(const Operands& operands) override;
    double timedExecute(const Operands& operands) override;
    bool movedOutput() const override { return _moved; }

private:
    using GpuMat = cv::cuda::GpuMat;

    void launch(const Operands& operands);
    void call(const GpuMat& source, const GpuMat& second, cv::OutputArray destination);
    void callOnImage(const Operands& operands, Index image);
    /// Brings a result that OpenCV put elsewhere to where the harness looks for it.
    void deliver(const GpuMat& result, GpuMat& expected);
    void useOnOtherData();

    Case _case;
    MatrixShape _in;
    MatrixShape _out;
    cv::Size _dftSize;
    cv::cuda::Stream _stream;
    cv::Ptr<cv::cuda::DFT> _dft;
    cv::Ptr<cv::cuda::Convolution> _convolution;
    bool _moved = false;
};

} // namespace fftcheck
