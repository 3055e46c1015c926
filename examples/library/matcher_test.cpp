// Tests a function of your own, here one built on FFTW, with fftcheck's matcher and generators.

#include <fftcheck/generators.hpp>
#include <fftcheck/matchers.hpp>
#include <fftw3.h>

namespace {

using Spectrum = std::vector<std::complex<float>>;

Spectrum myRealFft(std::vector<float> signal, const fftcheck::Transform& t) {
    const std::vector<int> n(t.shape.begin(), t.shape.end());
    Spectrum spectrum(t.out.size);
    fftwf_plan plan =
        fftwf_plan_many_dft_r2c(static_cast<int>(n.size()), n.data(), static_cast<int>(t.batch), signal.data(), nullptr,
                                1, static_cast<int>(t.in.dist), reinterpret_cast<fftwf_complex*>(spectrum.data()),
                                nullptr, 1, static_cast<int>(t.out.dist), FFTW_ESTIMATE);
    fftwf_execute(plan);
    fftwf_destroy_plan(plan);
    return spectrum;
}

TEST(MyRealFft, IsRightOnAnOddImage) {
    const auto transform = fftcheck::parseTransform("r2c f32 301x301");
    const auto input = fftcheck::inputFor<float>(transform);
    EXPECT_THAT(myRealFft(input, transform), fftcheck::IsFftOf(input, "r2c f32 301x301"));
}

TEST(MyRealFft, IsRightAtEverySize) {
    EXPECT_TRUE(rc::check([] {
        const auto transform = *fftcheck::transforms("r2c f32");
        const auto input = fftcheck::inputFor<float>(transform);
        const auto output = myRealFft(input, transform);
        const auto judgement =
            fftcheck::judgeFft(transform.text, fftcheck::numbersOf(input), fftcheck::numbersOf(output));
        RC_LOG(judgement.explanation);
        RC_ASSERT(judgement.right);
    }));
}

} // namespace
