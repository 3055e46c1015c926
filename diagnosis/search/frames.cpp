#include "diagnosis/search/candidates.hpp"

#include "diagnosis/arrays.hpp"

#include <set>

namespace fftcheck::diagnosis {
namespace {

/// This is an array's numbers, once it is settled where their parts lie.
struct Numbers {
    Parts parts;
    bool complex;
    Shape shape;
    int cost;
};

Shape withLast(Shape shape, Index last) {
    shape.back() = last;
    return shape;
}

std::vector<Numbers> numbersIn(const ShapedArray& array) {
    const Shape& shape = array.shape;
    const bool complex = array.values.element().complex;
    std::vector<Numbers> ways{{Parts::own, complex, shape, 0}};
    if (complex) {
        ways.push_back({Parts::planes, true, shape, twist});
    } else if (array.values.size() % 2 == 0) {
        const Shape flat{array.values.size() / 2};
        const Shape halved = shape.back() % 2 == 0 ? withLast(shape, shape.back() / 2) : flat;
        const bool inTwo = shape.size() > 1;
        // OpenCV's two channels, and two columns of a table, are no mistake.
        ways.push_back({Parts::pairs, true, inTwo && shape.back() == 2 ? Shape(shape.begin(), shape.end() - 1) : halved,
                        3 * quirk});
        ways.push_back(
            {Parts::planes, true, inTwo && shape.front() == 2 ? Shape(shape.begin() + 1, shape.end()) : flat, twist});
    }
    return ways;
}

/// Returns the number of elements before the zeros, if any, that end the array. A transform may not have written those.
Index sizeBeforeZeros(const Array& values) {
    Index size = values.size();
    while (size > 0 && values[size - 1] == Value(0)) {
        --size;
    }
    return size;
}

/// Returns the shapes, besides its own, in which a program may have read the input.
std::set<Shape> otherShapesFor(const Shape& own, const std::vector<Shape>& hints) {
    // Reading a large array in every way would take too long.
    constexpr Index longestAxis = 1 << 16;
    const Index count = product(own);
    std::set<Shape> shapes{{count}};
    for (const Shape& reordered : own.size() <= 3 ? reorderedShapes(own) : std::vector<Shape>()) {
        shapes.insert(reordered);
    }
    for (Index n = 2; n <= std::min(count / 2, longestAxis); ++n) {
        if (count % n == 0) {
            shapes.insert({{count / n, n}, {n, count / n}});
        }
    }
    for (const Shape& hint : hints) {
        const Index last = hint.back();
        for (const Index length : {last, 2 * last - 2, 2 * last - 1, last / 2 + 1}) {
            if (length > 0 && product(withLast(hint, length)) <= count) {
                shapes.insert(withLast(hint, length));
            }
        }
    }
    shapes.erase(own);
    return shapes;
}

class FrameMaker {
public:
    FrameMaker(const ShapedArray& output, const std::optional<Description>& meant)
        : _outputs(numbersIn(output)), _written(sizeBeforeZeros(output.values)), _meant(meant) {}

    void addFramesFor(const Numbers& in) {
        constexpr Index mostForAnyTwoAxes = 1 << 14;
        _inputIsComplex = in.complex;
        const Index count = product(in.shape);
        addFramesForView({in.parts, in.shape}, in.cost, true);
        if (squeezed(in.shape).size() > 1) {
            addFramesForView({in.parts, in.shape, true}, in.cost + twist + quirk, true);
        }
        std::vector<Shape> hints;
        for (const Numbers& out : _outputs) {
            hints.push_back(out.shape);
        }
        if (_meant) {
            hints.push_back(_meant->geometry.in.extents);
        }
        for (const Shape& shape : otherShapesFor(in.shape, hints)) {
            const Index rows = product(shape) / shape.back();
            const auto hasItsRows = [&](const Shape& other) {
                return other.size() > 1 && (other.front() == shape.front() || other.back() == shape.front());
            };
            const bool likely = hasItsRows(in.shape) || std::any_of(hints.begin(), hints.end(), hasItsRows);
            // The first values of one row are a cut, and are found as that.
            if (product(shape) == count || rows > 1) {
                addFramesForView({in.parts, shape}, in.cost + twist + (product(shape) < count ? 2 * quirk : 0),
                                 likely || count <= mostForAnyTwoAxes);
            }
            if (rows > 1 && product(shape) < count && count % rows == 0) {
                addFramesForView({in.parts, shape, false, count / rows}, in.cost + twist + quirk, true);
            }
        }
    }

    std::vector<Frame> frames;

private:
    void addFramesForView(const View& view, int cost, bool takesSeveralAxes) {
        constexpr std::size_t mostAxes = 3;
        const std::size_t rank = view.extents.size();
        for (unsigned chosen = 1; chosen < 1U << rank && cost < tooCostly; ++chosen) {
            Geometry geometry{view, Kind::c2c, Shape(rank)};
            for (std::size_t axis = 0; axis < rank; ++axis) {
                geometry.lengths[axis] = (chosen >> axis & 1U) != 0 ? view.extents[axis] : 0;
            }
            const Shape shape = geometry.shape();
            const bool isMeant = _meant && geometry.hasAxesOf(_meant->geometry);
            if (shape.size() > (takesSeveralAxes ? mostAxes : 1) || (contains(shape, 1) && !isMeant)) {
                continue;
            }
            // Another shape is one mistake, whichever of its axes are then transformed.
            const bool otherAxes = _meant && view.extents == _meant->geometry.in.extents && !isMeant;
            for (const Numbers& out : _outputs) {
                for (const Shape& extents : resultShapesFor(geometry, out)) {
                    addFramesWithResult(geometry, extents, out, cost + out.cost + (otherAxes ? twist : 0));
                }
            }
        }
    }

    std::set<Shape> resultShapesFor(const Geometry& geometry, const Numbers& out) const {
        const Shape& in = geometry.in.extents;
        std::set<Shape> shapes{in, out.shape, Shape(out.shape.rbegin(), out.shape.rend())};
        // Rows that have both a pitch and another length give no hint of that length, so each is tried if that is
        // quick.
        constexpr Index mostPadding = 64;
        constexpr Index mostForAnyLength = 1 << 18;
        for (Index less = 1; less <= mostPadding && less < out.shape.back() && product(in) <= mostForAnyLength;
             ++less) {
            shapes.insert(withLast(out.shape, out.shape.back() - less));
        }
        for (const std::size_t axis : geometry.axes()) {
            const Index n = in[axis];
            for (const Index extent : {n / 2 + 1, 2 * n - 2, 2 * n - 1, product(out.shape) / (product(in) / n)}) {
                Shape shape = in;
                shape[axis] = extent;
                shapes.insert(shape);
            }
        }
        return shapes;
    }

    void addFramesWithResult(Geometry geometry, const Shape& extents, const Numbers& out, int cost) {
        const Shape in = geometry.in.extents;
        if (extents.size() != in.size() || product(extents) > product(out.shape)) {
            return;
        }
        for (std::size_t axis = 0; axis < in.size(); ++axis) {
            if (geometry.lengths[axis] == 0 ? extents[axis] != in[axis]
                                            : extents[axis] < std::min<Index>(2, in[axis])) {
                return;
            }
            geometry.lengths[axis] = geometry.lengths[axis] == 0 ? 0 : extents[axis];
        }
        addFramesWithStorage(geometry, extents, out, cost);
        addRealFrames(geometry, extents, out, cost);
    }

    void addRealFrames(const Geometry& geometry, const Shape& extents, const Numbers& out, int cost) {
        const Shape& in = geometry.in.extents;
        const auto axes = geometry.axes();
        for (const std::size_t axis : std::set{axes.front(), axes.back()}) {
            Geometry real = geometry;
            real.kind = _inputIsComplex ? Kind::c2r : Kind::r2c;
            real.halved = axis;
            const int unusual = axis != axes.back() ? quirk : 0;
            const Index bins = extents[axis];
            if (_inputIsComplex && !out.complex) {
                addFramesWithStorage(real, extents, out, cost + unusual);
            }
            // With twice as many points as bins, the last bin was left out.
            for (const Index length : _inputIsComplex ? Shape() : Shape{2 * bins - 2, 2 * bins - 1, 2 * bins}) {
                real.lengths[axis] = length;
                if (length > 1 && (length != 2 * bins || length == in[axis])) {
                    addFramesWithStorage(real, extents, out, cost + unusual + (length == 2 * bins ? twist : 0));
                }
            }
        }
    }

    int costOfLengths(const Geometry& geometry) const {
        bool other = false;
        for (const std::size_t axis : geometry.axes()) {
            other = other || geometry.in.extents[axis] != geometry.takenAlong(axis);
        }
        if (_meant && geometry.hasAxesOf(_meant->geometry)) {
            other = other || geometry.lengths != _meant->geometry.lengths;
        }
        return (other ? twist : 0) + (_meant && geometry.kind != _meant->geometry.kind ? twist : 0);
    }

    void addFramesWithStorage(const Geometry& geometry, const Shape& extents, const Numbers& out, int cost) {
        cost += costOfLengths(geometry);
        const Index count = product(out.shape);
        const Index rows = product(extents) / extents.back();
        if (product(extents) == count) {
            addVariants(
                {geometry, {out.parts, extents}, cost + (squeezed(extents) == squeezed(out.shape) ? 0 : 2 * quirk)});
            if (squeezed(extents).size() > 1) {
                addVariants({geometry, {out.parts, extents, true}, cost + twist + quirk});
            }
            return;
        }
        if (out.parts == Parts::own && product(extents) == _written) {
            addVariants({geometry, {out.parts, extents}, cost + 2 * quirk});
        }
        if (rows > 1 && count % rows == 0) {
            addVariants({geometry, {out.parts, extents, false, count / rows}, cost + twist + quirk});
        }
    }

    void addVariants(const Frame& plain) {
        const bool shiftsDiffer = plain.geometry.shiftsDifferOn(plain.geometry.in.extents);
        for (const Shift shift : {Shift::none, Shift::ifftshift, Shift::fftshift}) {
            for (const bool removesMean : {false, true}) {
                Frame frame = plain;
                frame.geometry.inShift = shift;
                frame.geometry.removesMean = removesMean;
                frame.cost += (shift != Shift::none ? twist : 0) + (removesMean ? twist : 0);
                if (frame.cost < tooCostly && (shift != Shift::fftshift || shiftsDiffer)) {
                    frames.push_back(std::move(frame));
                }
            }
        }
    }

    std::vector<Numbers> _outputs;
    Index _written;
    const std::optional<Description>& _meant;
    bool _inputIsComplex = false;
};

} // namespace

std::vector<Frame> framesBetween(const ShapedArray& input, const ShapedArray& output,
                                 const std::optional<Description>& meant) {
    FrameMaker maker(output, meant);
    for (const Numbers& numbers : numbersIn(input)) {
        maker.addFramesFor(numbers);
    }
    return std::move(maker.frames);
}

} // namespace fftcheck::diagnosis
