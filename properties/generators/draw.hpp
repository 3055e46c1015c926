#pragma once

#include "core/case.hpp"

#include <functional>
#include <unordered_set>

namespace rc {
template <class T> class Gen;
}

namespace fftcheck {

/// Makes one case from the choices below. C++ leaves the order of a call's arguments open, so a recipe never makes
/// two choices in one expression: one seed must give the same cases with every compiler.
using Recipe = std::function<Case()>;

/// A RapidCheck generator that follows `recipe`, and shrinks by smallerNeighbours.
rc::Gen<Case> caseGenerator(const Recipe& recipe);

/// Draws from generators, repeatably, and remembers what it has given out.
class CaseSource {
public:
    explicit CaseSource(std::uint64_t seed) : _seed(seed) {}

    /// `count` cases not drawn before, or fewer if the recipe runs out. `name` keeps each recipe's choices apart,
    /// so that changing one leaves the others' cases alone.
    std::vector<Case> draw(const std::string& name, Index count, const Recipe& recipe);

private:
    std::uint64_t _seed;
    std::unordered_set<std::string> _drawn;
};

// Choices, for use within a recipe.

/// Both ends included.
Index between(Index least, Index most);
/// As likely to fall in one octave as in another.
Index spreadBetween(Index least, Index most);
bool chance(int percent);
template <class T> T oneOf(const std::vector<T>& choices) {
    return choices[between(0, static_cast<Index>(choices.size()) - 1)];
}

} // namespace fftcheck
