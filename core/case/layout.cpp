#include "core/case/layout.hpp"

#include "core/numerics/parallel.hpp"

#include <cstring>
#include <numeric>

namespace fftcheck {
inline namespace core {
namespace {

Layout resolve(const TransformSpec& c, const SideOptions& side, const Shape& dims, bool complex) {
    Layout layout{{c.precision, complex}, dims, c.batch, side.embed, side.stride.value_or(1), 0, side.offset};
    if (layout.embed.empty()) {
        layout.embed = dims;
        if (c.inplace && !complex) {
            layout.embed.back() = 2 * (dims.back() / 2 + 1);
        }
    }
    layout.embed.front() = std::max(layout.embed.front(), dims.front());
    layout.dist = side.dist.value_or(product(layout.embed) * layout.stride);
    return layout;
}

/// With a size known to the compiler, copying one element needs no call.
void copyRun(std::byte* to, const std::byte* from, Index bytes) {
    if (bytes == 8) {
        std::memcpy(to, from, 8);
    } else if (bytes == 4) {
        std::memcpy(to, from, 4);
    } else {
        std::memcpy(to, from, bytes);
    }
}

/// Calls `copy(packedByte, bufferByte, bytes)` for each run of adjacent elements.
template <class Copy> void forEachRun(const Layout& layout, const Copy& copy) {
    const Index bytes = layout.element.bytes();
    const Index length = layout.dims.back();
    const Index run = layout.stride == 1 ? length : 1;
    const auto copyRows = [&](Index first, Index last) {
        for (Index row = first; row < last; ++row) {
            const Index start = layout.rowStart(row);
            for (Index i = 0; i < length; i += run) {
                copy((row * length + i) * bytes, (start + i * layout.stride) * bytes, run * bytes);
            }
        }
    };
    // Overlapping rows must be written in order.
    if (layout.count() >= parallelThreshold && !layout.hasGaps() && !layout.overlaps()) {
        parallelFor(layout.rowCount(), length, copyRows);
    } else {
        copyRows(0, layout.rowCount());
    }
}

} // namespace

Layout Layout::packed(Element element, const Shape& dims, Index batch) {
    return {element, dims, batch, dims, 1, product(dims), 0};
}

Index Layout::rowStart(Index row) const {
    Index start = 0;
    Index step = stride;
    for (auto axis = dims.size() - 1; axis-- > 0;) {
        step *= embed[axis + 1];
        start += row % dims[axis] * step;
        row /= dims[axis];
    }
    return offset + start + row * dist;
}

Index Layout::extent() const { return offset + (batch - 1) * dist + product(embed) * stride; }

bool Layout::overlaps() const {
    // Members b apart collide when b*dist is a difference of two addresses within one member.
    const Index reach = rowStart(rowCount() / batch - 1) - offset + (dims.back() - 1) * stride;
    const Index leastApart = stride / std::gcd(stride, dist);
    for (Index apart = leastApart; apart < batch && apart * dist <= reach; apart += leastApart) {
        // Each digit of the difference, in the embed's mixed radix, may be taken as it is or with a borrow.
        std::vector<Index> remainders{apart * dist / stride};
        for (auto axis = dims.size() - 1; axis > 0; --axis) {
            std::vector<Index> next;
            for (const Index rest : remainders) {
                if (rest % embed[axis] < dims[axis]) {
                    next.push_back(rest / embed[axis]);
                }
                if (embed[axis] - rest % embed[axis] < dims[axis]) {
                    next.push_back(rest / embed[axis] + 1);
                }
            }
            remainders = next;
        }
        if (std::any_of(remainders.begin(), remainders.end(), [&](Index rest) { return rest < dims[0]; })) {
            return true;
        }
    }
    return false;
}

void Layout::scatter(const Array& values, std::byte* buffer) const {
    forEachRun(*this, [&](Index from, Index to, Index bytes) { copyRun(buffer + to, values.data() + from, bytes); });
}

Array Layout::gather(const std::byte* buffer) const {
    Array values(element, count());
    forEachRun(*this, [&](Index to, Index from, Index bytes) { copyRun(values.data() + to, buffer + from, bytes); });
    return values;
}

Shape inputDims(const TransformSpec& c) { return c.kind == Kind::c2r ? halfSpectrumShape(c.shape) : c.shape; }

Shape outputDims(const TransformSpec& c) {
    Shape dims = c.kind == Kind::r2c ? halfSpectrumShape(c.shape) : c.shape;
    for (std::size_t axis = 0; axis < c.kernel.size(); ++axis) {
        dims[axis] -= c.kernel[axis] - 1;
    }
    return dims;
}

Layout inputLayout(const TransformSpec& c) {
    return resolve(c, c.in, inputDims(c), c.kind != Kind::r2c && c.kind != Kind::conv);
}

Layout outputLayout(const TransformSpec& c) {
    return resolve(c, c.out, outputDims(c), c.kind != Kind::c2r && c.kind != Kind::conv);
}

std::optional<Layout> operandLayout(const TransformSpec& c) {
    if (c.isTransform()) {
        return std::nullopt;
    }
    Layout layout = inputLayout(c);
    for (std::size_t axis = 0; axis < c.kernel.size(); ++axis) {
        layout.embed[axis] -= layout.dims[axis] - c.kernel[axis];
        layout.dims[axis] = c.kernel[axis];
    }
    return layout;
}

bool sidesCoincide(const TransformSpec& c) {
    const Layout in = inputLayout(c);
    const Layout out = outputLayout(c);
    if (in.stride != out.stride || (c.isRealTransform() && in.stride != 1)) {
        return false;
    }
    // Addresses are linear in each coordinate, so one step along each axis and the batch decides.
    std::vector<Index> rows{0, 1};
    for (auto axis = c.shape.size() - 1; axis-- > 0;) {
        rows.push_back(rows.back() * c.shape[axis]);
    }
    return std::all_of(rows.begin(), rows.end(), [&](Index row) {
        return row >= in.rowCount() || in.rowStart(row) * in.element.bytes() == out.rowStart(row) * out.element.bytes();
    });
}

} // namespace core
} // namespace fftcheck
