// Tests cuFFT code of your own with fftcheck's matcher, and uses its fftshift.

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <fftcheck/fftshift.hpp>
#include <fftcheck/matchers.hpp>
#include <fftcheck/transform.hpp>

#include <memory>

namespace {

template <class Item> std::shared_ptr<Item> upload(const std::vector<Item>& values) {
    void* data = nullptr;
    EXPECT_EQ(cudaMalloc(&data, values.size() * sizeof(Item)), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(data, values.data(), values.size() * sizeof(Item), cudaMemcpyDefault), cudaSuccess);
    return {static_cast<Item*>(data), cudaFree};
}

template <class Item> std::vector<Item> download(const std::shared_ptr<Item>& data, std::size_t size) {
    std::vector<Item> values(size);
    EXPECT_EQ(cudaMemcpy(values.data(), data.get(), size * sizeof(Item), cudaMemcpyDefault), cudaSuccess);
    return values;
}

class OnTheGpu : public testing::Test {
    void SetUp() override {
        if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess) {
            GTEST_SKIP() << "no GPU";
        }
    }
};

TEST_F(OnTheGpu, MyTransformIsRight) {
    const auto transform = fftcheck::parseTransform("r2c f32 301x301");
    const auto input = fftcheck::inputFor<float>(transform);
    const auto in = upload(input);
    const auto out = upload(std::vector<cufftComplex>(transform.out.size));
    cufftHandle plan = 0;
    ASSERT_EQ(cufftPlan2d(&plan, 301, 301, CUFFT_R2C), CUFFT_SUCCESS);
    EXPECT_EQ(cufftExecR2C(plan, in.get(), out.get()), CUFFT_SUCCESS);
    EXPECT_THAT(download(out, transform.out.size), fftcheck::IsFftOf(input, "r2c f32 301x301"));
    cufftDestroy(plan);
}

TEST_F(OnTheGpu, AnOddShiftGoesThereAndBack) {
    const std::vector<float> image{0, 1, 2, 3, 4, 5};
    const auto original = upload(image);
    const auto shifted = upload(image);
    const auto back = upload(std::vector<float>(6));
    fftcheck::fftshift(original.get(), shifted.get(), {2, 3});
    fftcheck::ifftshift(shifted.get(), back.get(), {2, 3});
    EXPECT_THAT(download(shifted, 6), testing::ElementsAre(5, 3, 4, 2, 0, 1));
    EXPECT_EQ(download(back, 6), image);
    EXPECT_THROW(fftcheck::fftshift(original.get(), original.get(), {2, 3}), std::invalid_argument);
}

} // namespace
