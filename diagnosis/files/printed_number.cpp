#include "diagnosis/files/printed_number.hpp"

#include "core/support/text.hpp"

namespace fftcheck::diagnosis {
namespace {

struct Term {
    double value;
    std::string_view spelling;
    bool imaginary;
};

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

bool take(std::string_view& text, char wanted) {
    const bool found = !text.empty() && text.front() == wanted;
    text.remove_prefix(found ? 1 : 0);
    return found;
}

std::optional<Term> takeTerm(std::string_view& text) {
    constexpr std::size_t longest = 400;
    const std::string start(text.substr(0, std::min(longest, text.find_first_of(" \t\n,;"))));
    char* end = nullptr;
    const double value = std::strtod(start.c_str(), &end);
    std::string_view rest = text.substr(end - start.c_str());
    const Term term{value, text.substr(0, text.size() - rest.size()), take(rest, 'i') || take(rest, 'j')};
    if (term.spelling.empty() || (!rest.empty() && isWordCharacter(rest.front())) ||
        term.spelling.find_first_of("xX") != std::string_view::npos) {
        return std::nullopt;
    }
    text = rest;
    return term;
}

/// Takes what follows a real part, such as "+2j", " - 2i" or " + -2i".
std::optional<Term> takeImaginaryPart(std::string_view& text) {
    std::string_view rest = text;
    skipAny(rest, " ");
    const bool negative = take(rest, '-');
    if (!negative && !take(rest, '+')) {
        return std::nullopt;
    }
    skipAny(rest, " ");
    auto term = takeTerm(rest);
    if (!term || !term->imaginary) {
        return std::nullopt;
    }
    term->value *= negative ? -1 : 1;
    text = rest;
    return term;
}

} // namespace

void skipAny(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(characters)));
}

std::optional<PrintedNumber> takeNumber(std::string_view& text, Digits& digits) {
    std::string_view rest = text;
    const bool inParentheses = take(rest, '(');
    skipAny(rest, inParentheses ? " " : "");
    const auto first = takeTerm(rest);
    auto second = first && !first->imaginary ? takeImaginaryPart(rest) : std::nullopt;
    if (first && inParentheses && !second) {
        skipAny(rest, " ,");
        second = takeTerm(rest);
    }
    skipAny(rest, inParentheses ? " " : "");
    if (!first || (inParentheses && !((second || first->imaginary) && take(rest, ')')))) {
        return std::nullopt;
    }
    text = rest;
    digits.note(first->spelling, first->value);
    if (second) {
        digits.note(second->spelling, second->value);
        return PrintedNumber{{first->value, second->value}, true};
    }
    return first->imaginary ? PrintedNumber{{0, first->value}, true}
                            : PrintedNumber{first->value, false, parseWholeNumber(first->spelling).has_value()};
}

void Digits::note(std::string_view spelling, double value) {
    if (!std::isfinite(value)) {
        return;
    }
    const std::size_t exponentAt = spelling.find_first_of("eE");
    const std::string_view mantissa = spelling.substr(0, exponentAt);
    const std::size_t point = mantissa.find('.');
    const auto decimals = static_cast<int>(point == std::string_view::npos ? 0 : mantissa.size() - point - 1);
    const double exponent = exponentAt == std::string_view::npos
                                ? 0
                                : std::strtod(std::string(spelling.substr(exponentAt + 1)).c_str(), nullptr);
    const int lastPlace = static_cast<int>(std::clamp(exponent, -400.0, 400.0)) - decimals;
    _numbers.push_back({std::abs(value), lastPlace});
    if (value != 0) {
        _mostDigits = std::max(_mostDigits, static_cast<int>(std::floor(std::log10(std::abs(value)))) - lastPlace + 1);
    }
}

double Digits::relativeError() const {
    // Most formats drop the zeros that end a number, so the longest numbers tell how many digits were asked for. That
    // may have been so many decimals, or so many digits in all.
    int finestPlace = std::numeric_limits<int>::max();
    for (const Number& number : _numbers) {
        finestPlace = std::min(finestPlace, number.lastPlace);
    }
    long double errorSquares = 0;
    long double squares = 0;
    for (const auto& [size, lastPlace] : _numbers) {
        const int byDigits = size == 0 ? finestPlace : static_cast<int>(std::floor(std::log10(size))) - _mostDigits + 1;
        errorSquares += std::pow(100.0L, std::min(lastPlace, std::max(finestPlace, byDigits))) / 4;
        squares += static_cast<long double>(size) * size;
    }
    // Short whole numbers are taken as exact. From 100,000 on, they may be what %g left of others.
    const bool whole = std::all_of(_numbers.begin(), _numbers.end(), [](const Number& number) {
        return number.size < 1e5 && number.size == std::floor(number.size);
    });
    return whole || squares == 0 ? 0 : static_cast<double>(std::sqrt(errorSquares / squares));
}

} // namespace fftcheck::diagnosis
