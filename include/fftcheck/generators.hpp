// This header offers RapidCheck generators. Link to fftcheck::fftcheck and rapidcheck.
#pragma once

#include <fftcheck/transform.hpp>
#include <rapidcheck.h>

namespace fftcheck {

/// Generates transforms of one kind and precision, such as "r2c f32", in every class of size. They shrink as fftcheck's
/// own do.
inline rc::Gen<Transform> transforms(const std::string& kindAndPrecision, const Choices& choices = {}) {
    const auto seeds = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
    const auto draw = [=](std::uint64_t seed) {
        return detail::drawTransform(kindAndPrecision, choices.mostElements, choices.inplace, choices.layouts, seed);
    };
    return rc::gen::shrink(rc::gen::map(seeds, draw), [](const Transform& transform) {
        return rc::seq::fromContainer(detail::simplerTransforms(transform.text));
    });
}

} // namespace fftcheck
