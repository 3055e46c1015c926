#pragma once

#include "core/case/case.hpp"
#include "core/numerics/array.hpp"

#include <functional>

namespace fftcheck::diagnosis {

/// What a mistake would have left at one place. A place outside the array says nothing.
struct Prediction {
    Index at;
    Value value;
};
using Predictor = std::function<Prediction(Index)>;

/// That a mistake explains the data.
struct Match {
    std::string explanation;
    /// The normalisation that had to be assumed besides, such as "1/N"; empty for none.
    std::string alsoScaledBy;
};
using MaybeMatch = std::optional<Match>;

/// Holds predictions against one observed array: the output, or the input that the library must have seen.
struct Observation {
    /// Gives the normalisations that may come on top of a mistake.
    Case c;
    double limit = 0;
    const Array* observed = nullptr;
    /// What `observed` would be without a mistake, before `gain`. Null where the two are not alike.
    const Array* usual = nullptr;
    long double gain = 1;
    /// Rounding is relative to the larger of these: the observed values' norm, or the predicted ones' before `gain`.
    long double observedNorm = 0;
    long double predictedNorm = 0;
    /// The prediction to try first. On sparse data only the peak tells candidates apart.
    Index telling = 0;
    /// Leaves out the DC and Nyquist bins, from which a C2R transform may make anything.
    bool skipsEdgeBins = false;
    /// How many values the mistake must visibly change. Constant or sparse data fit many mistakes by doing nothing.
    Index leastWitnesses = 1;

    /// Whether `predict(0 .. count-1)` gives the observed values to rounding error. Most wrong predictors are
    /// dismissed after a few values.
    MaybeMatch test(Index count, const Predictor& predict, const std::string& explanation) const;
    /// As `test`, allowing no further normalisation.
    bool fits(Index count, const Predictor& predict, long double factor = 1) const;
    /// Whether the observed values start with `predicted`, as far as both go.
    MaybeMatch startsWith(const Array& predicted, const std::string& explanation) const;
    /// Whether they start with what `plan` makes of the packed `input`.
    MaybeMatch startsWithTransformOf(const Case& plan, const Array& input, const std::string& explanation) const;

    /// Whether the observed value at this place means anything.
    bool says(Index at) const;
    /// The L2 error that counts as rounding.
    long double tolerance(long double factor = 1) const;
    Observation needing(Index witnesses) const;
};

} // namespace fftcheck::diagnosis
