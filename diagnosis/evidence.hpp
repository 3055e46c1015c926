#pragma once

#include "core/numerics/deviation.hpp"
#include "diagnosis/observation.hpp"
#include "diagnosis/reading.hpp"

namespace fftcheck::diagnosis {

/// One end of the transform, where a mistake in handling data may have happened. Seen this way, a mistake on the
/// input and the same mistake on the output are one index formula.
struct End {
    const char* name;
    const Reading& side;
    /// What should have been there, packed: the input, or the right answer.
    const Array& truth;
    /// Against what was there: the input that the library saw, or the output.
    Observation comparison;

    /// Whether element i of the truth turned up at `to(i)`.
    template <class Map> MaybeMatch movedTo(const Map& to, const std::string& explanation) const {
        return comparison.test(
            truth.size(),
            [&](Index i) {
                return Prediction{to(i), truth[i]};
            },
            explanation);
    }
    /// Whether each of the first `count` places holds element `from(i)` of the truth, where there is one.
    template <class Map> MaybeMatch takenFrom(Index count, const Map& from, const std::string& explanation) const {
        const auto predict = [&](Index i) {
            const Index source = from(i);
            return source < truth.size() ? Prediction{i, truth[source]} : Prediction{-1, 0};
        };
        return comparison.test(count, predict, explanation);
    }
};

/// One understanding of the two arrays, with what every signature needs to know about them.
class Evidence {
public:
    Evidence(const Case& transform, Reading in, Reading out, double roundingLimit);

    const Case c;
    const Reading input;
    const Reading output;
    const double limit;
    /// The right answer before gainOf(c).
    const Array right;
    /// Empty where the output does not hold the case's elements.
    const std::optional<Deviation> deviation;
    /// How far a C2R input is from Hermitian, relative to its norm; zero for the other kinds.
    const double asymmetry;

    bool isCorrect() const;
    /// Its comparison is against the stored array where the output does not hold the case's elements.
    End outputEnd() const;
    /// Needs the output's values, and costs a transform the first time.
    End inputEnd() const;
    /// The first match of `test` on the output's end, then the input's.
    MaybeMatch atEitherEnd(const std::function<MaybeMatch(const End&)>& test) const;

    /// Compares `observed` with predictions that are as large as `predicted`.
    Observation outputComparison(const Array& observed, const Array& predicted) const;
    /// Compares predictions of its input with `seen`, which is inputSeenBy(plan, ...).
    Observation inputComparison(const Case& plan, const Array& seen) const;

private:
    Observation _outputComparison;
    mutable Array _seen;
    mutable std::optional<Observation> _inputComparison;
};

/// The case with packed buffers of another shape, and the same normalisation and callbacks.
Case reshaped(const Case& c, const Shape& shape);
/// N times the input from which `plan` makes the packed `output`.
Array inputSeenBy(const Case& plan, const Array& output);

} // namespace fftcheck::diagnosis
