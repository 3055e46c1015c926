#pragma once

#include "diagnosis/search/description.hpp"

namespace fftcheck::diagnosis {

/// A twist is one way in which a transform departs from a plain one, or from the one that was meant.
struct Twist {
    /// This is the id of the cause, where the twist is a mistake.
    std::string id;
    std::string sentence;
    std::string fix;
};

/// Says in a sentence which transform this is, apart from its twists.
std::string transformSentence(const Description& found);
/// `input` and `output` are the arrays that were searched.
std::vector<Twist> twistsOf(const Description& found, const ShapedArray& input, const ShapedArray& output,
                            const std::optional<Description>& meant = std::nullopt);
/// Tells the twists, and says if a transformed axis looks like an image's colour channels.
std::string storyOf(const std::vector<Twist>& twists, const Geometry& geometry);

} // namespace fftcheck::diagnosis
