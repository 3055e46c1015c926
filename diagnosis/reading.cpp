#include "diagnosis/reading.hpp"

#include "core/case/case_text.hpp"
#include "diagnosis/arrays.hpp"
#include "reference/ccs.hpp"

namespace fftcheck::diagnosis {
namespace {

using SharedArray = std::shared_ptr<const Array>;

SharedArray shared(Array array) { return std::make_shared<const Array>(std::move(array)); }

Layout layoutOf(const Case& c, Role role) { return role == Role::input ? inputLayout(c) : outputLayout(c); }

bool isBufferSize(const Case& c, const Layout& layout, Index size) {
    // Callers allocate up to the last element, the last row's padding, the last member's, or the other side's end.
    Index most = std::max(layout.extent(), layout.offset + layout.batch * layout.dist);
    if (c.inplace) {
        const Index bytes = std::max(inputLayout(c).extentBytes(), outputLayout(c).extentBytes());
        most = std::max(most, bytes / layout.element.bytes());
    }
    return size > addressOf(layout, layout.count() - 1) && size <= most;
}

std::vector<Form> ownForms(const Case& c, const Layout& layout, Index size) {
    std::vector<Form> forms;
    // Interleaved batches fill their buffer, so that one size stands for both forms.
    if (isBufferSize(c, layout, size) && (size != layout.count() || !isDense(layout))) {
        forms.push_back(Form::buffer);
    }
    if (size == layout.count()) {
        forms.push_back(Form::packed);
    }
    return forms;
}

/// One size can point at several mistakes.
std::vector<Form> mistakenForms(const Case& c, Role role, const Layout& layout, const Array& array) {
    const Index size = array.size();
    const Index rows = layout.rowCount();
    const Index length = c.shape.back();
    std::vector<Form> forms;
    const auto consider = [&](Form form, bool fits) {
        if (fits) {
            forms.push_back(form);
        }
    };
    if (array.element().complex != layout.element.complex) {
        consider(Form::complexForReal, !layout.element.complex && size == layout.count());
        consider(Form::ccs, layout.element.complex && size == c.elements() && c.shape.size() <= 2);
        return forms;
    }
    const bool halved = layout.element.complex && c.isRealTransform();
    const std::vector<Shape> swaps = reorderedShapes(c.shape);
    const auto hasThisHalf = [&](const Shape& shape) { return size == product(halfSpectrumShape(shape)) * c.batch; };
    consider(Form::fullSpectrum, halved && size == c.elements());
    consider(Form::swappedHalf, halved && std::any_of(swaps.begin(), swaps.end(), hasThisHalf));
    consider(Form::halfSpectrum, c.kind == Kind::c2c && size == rows * (length / 2 + 1));
    consider(Form::shortRows, c.kind == Kind::c2r && role == Role::output && length > 1 && length % 2 == 1 &&
                                  size == rows * (length - 1));
    consider(Form::pitched, rows > 1 && size > layout.count() && size % rows == 0 && size != c.elements());
    return forms;
}

SharedArray ownValues(const Reading& side) {
    SharedArray values = side.stored;
    if (side.form == Form::buffer) {
        Layout layout = side.layout;
        layout.element = values->element();
        values = shared(layout.gather(values->data()));
    }
    const bool complex = side.layout.element.complex;
    return values->element().complex == complex ? values : shared(withComplexity(*values, complex));
}

SharedArray mistakenInputValues(const Case& c, const Reading& side) {
    const Array& stored = *side.stored;
    switch (side.form) {
    case Form::complexForReal:
        return shared(withComplexity(stored, false));
    case Form::ccs:
        return shared(reference::unpackCcs(stored, c.shape));
    case Form::fullSpectrum:
    case Form::pitched:
        return shared(croppedRows(stored, stored.size() / side.layout.rowCount(), side.layout.dims.back()));
    default:
        return shared(resized(stored, side.layout.count()));
    }
}

std::vector<Reading> sidesOf(const Case& c, Role role, const SharedArray& array, double limit) {
    const Layout layout = layoutOf(c, role);
    std::vector<Reading> sides;
    if (layout.element.complex || isNearlyReal(*array, limit)) {
        for (const Form form : ownForms(c, layout, array->size())) {
            Reading& side = sides.emplace_back(Reading{layout, form, array});
            side.values = ownValues(side);
        }
    }
    if (!sides.empty()) {
        return sides;
    }
    for (const Form form : mistakenForms(c, role, layout, *array)) {
        Reading& side = sides.emplace_back(Reading{layout, form, array});
        side.values = role == Role::input ? mistakenInputValues(c, side) : nullptr;
    }
    return sides;
}

std::string elementText(Element element) {
    return fmt::format("{} {}", element.complex ? "complex" : "real",
                       element.precision == Precision::extended ? "extended" : nameOf(element.precision));
}

} // namespace

std::vector<Reading> possibleReadings(const Case& c, Role role, const Array& array, double limit) {
    std::vector<Reading> sides = sidesOf(c, role, SharedArray(SharedArray(), &array), limit);
    if (!sides.empty() && sides.front().hasOwnForm()) {
        return sides;
    }
    // A raw file carries no type, so its bytes may be other elements than they were read as.
    const Element given = array.element();
    std::vector<Element> elements{{given.precision, !given.complex}};
    for (const Precision precision : {Precision::f16, Precision::f32, Precision::f64}) {
        if (given.precision == c.precision && scalarBytes(precision) != scalarBytes(c.precision)) {
            elements.push_back({precision, layoutOf(c, role).element.complex});
        }
    }
    for (const Element element : elements) {
        if (array.byteSize() % element.bytes() != 0) {
            continue;
        }
        for (Reading& side : sidesOf(c, role, shared(reinterpreted(array, element)), limit)) {
            side.reinterpreted = true;
            side.otherPrecision = element.precision != given.precision;
            if (side.hasOwnForm() || (side.form == Form::ccs && !side.otherPrecision)) {
                sides.push_back(std::move(side));
            }
        }
    }
    return sides;
}

std::string remarkOn(const Reading& side, Role role) {
    const std::string& name = nameOf(role);
    if (side.reinterpreted) {
        return fmt::format("The {}'s bytes were read as {} values.", name, elementText(side.stored->element()));
    }
    if (side.hasOwnForm()) {
        return "";
    }
    const char* like = side.form == Form::fullSpectrum ? ", as a full spectrum does"
                       : side.form == Form::ccs        ? ", as a CCS-packed spectrum does"
                                                       : "";
    return fmt::format("The {} has {} {} values{}, where the case has {} {} ({}).", name, side.stored->size(),
                       elementText(side.stored->element()), like, side.layout.count(), elementText(side.layout.element),
                       shapeText(side.layout.dims));
}

std::string sizeComplaint(const Case& c, Role role, const Array& array) {
    const Layout layout = layoutOf(c, role);
    const std::string orBuffer =
        layout.extent() == layout.count() ? "" : fmt::format(", or {} as the whole buffer", layout.extent());
    return fmt::format("the {} cannot belong to '{}': expected {} {} values ({} bytes){}, but it has {} {} values "
                       "({} bytes)",
                       nameOf(role), caseText(c), layout.count(), elementText(layout.element),
                       layout.count() * layout.element.bytes(), orBuffer, array.size(), elementText(array.element()),
                       array.byteSize());
}

} // namespace fftcheck::diagnosis
