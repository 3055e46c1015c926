#pragma once

#include "core/numerics/array.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace fftcheck::diagnosis {

/// This collects the digits of a text's numbers, which tell how much printing may have changed them.
class Digits {
public:
    /// `spelling` is the number as it was printed.
    void note(std::string_view spelling, double value);
    /// Returns the most that rounding can have changed the numbers, relative to their L2 norm.
    double relativeError() const;

private:
    struct Number {
        double size;
        /// This is the power of ten of its last digit.
        int lastPlace;
    };
    std::vector<Number> _numbers;
    int _mostDigits = 0;
};

struct PrintedNumber {
    Value value;
    bool complex = false;
    /// It has only digits, as an index has.
    bool likeIndex = false;
};

/// Takes a real or complex number from the start of the text, if there is one. It may be written as 1.5, 1.5+2j,
/// 1.5 - 2i, (1.5+2j) or (1.5, 2).
std::optional<PrintedNumber> takeNumber(std::string_view& text, Digits& digits);
void skipAny(std::string_view& text, std::string_view characters);

} // namespace fftcheck::diagnosis
