#include "diagnosis/search/description.hpp"

#include "core/case/layout.hpp"

namespace fftcheck::diagnosis {

std::vector<std::size_t> Geometry::axes() const {
    std::vector<std::size_t> transformed;
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        if (lengths[axis] != 0) {
            transformed.push_back(axis);
        }
    }
    return transformed;
}

Shape Geometry::shape() const {
    Shape shape;
    std::copy_if(lengths.begin(), lengths.end(), std::back_inserter(shape), [](Index n) { return n != 0; });
    return shape;
}

Index Geometry::takenAlong(std::size_t axis) const {
    return kind == Kind::c2r && isHalved(axis) ? lengths[axis] / 2 + 1 : lengths[axis];
}

bool Geometry::shiftsDifferOn(const Shape& extents) const {
    const auto transformed = axes();
    return std::any_of(transformed.begin(), transformed.end(),
                       [&](std::size_t axis) { return extents[axis] % 2 == 1; });
}

Description descriptionOf(const Case& c) {
    const auto after = [&](Index first, Shape shape) {
        shape.insert(shape.begin(), c.batch > 1 ? 1 : 0, first);
        return shape;
    };
    Description description;
    description.geometry = {{Parts::own, after(c.batch, inputDims(c))}, c.kind, after(0, c.shape)};
    description.geometry.halved = description.geometry.lengths.size() - 1;
    description.finish.inverse = c.isInverse();
    description.finish.norm = c.scale ? Norm::byN : Norm::none;
    description.out.extents = after(c.batch, outputDims(c));
    return description;
}

} // namespace fftcheck::diagnosis
