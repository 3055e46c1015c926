#include "properties/guarded_buffer.hpp"

#include <cstring>

namespace fftcheck {
namespace {

constexpr Index page = 4096;

/// As long as the buffer where that is cheap, so that a whole extra batch member or a doubled length stays inside.
Index guardFor(Index bytes) { return std::min(bytes / page + 1, Index{64}) * page; }

} // namespace

std::string Damage::describe() const { return fmt::format("{} bytes, the first at byte {}", bytes, first); }

GuardedBuffer::GuardedBuffer(Backend& backend, Index bytes, Poison poison)
    : _bytes(bytes), _guard(guardFor(bytes)), _poison(poison), _buffer(backend.allocate(bytes + 2 * _guard)) {}

void GuardedBuffer::poison() {
    const Bytes image = poisonedImage(_bytes + 2 * _guard);
    _buffer->write(0, image.data(), image.size());
}

void GuardedBuffer::poisonRemotely() {
    const Bytes guard = poisonedImage(_guard);
    _buffer->fill(_guard, 0xff, _bytes);
    _buffer->write(0, guard.data(), _guard);
    _buffer->write(_guard + _bytes, guard.data(), _guard);
}

void GuardedBuffer::load(const Layout& layout, const Array& values) {
    Bytes image = poisonedImage(_bytes + 2 * _guard);
    layout.scatter(values, image.data() + _guard);
    _buffer->write(0, image.data(), image.size());
}

GuardedBuffer::Contents GuardedBuffer::read(const Layout& layout, const Layout* alsoWritable) {
    Bytes image(_bytes + 2 * _guard);
    _buffer->read(0, image.data(), image.size());
    std::byte* body = image.data() + _guard;
    Contents contents{layout.gather(body), {}, {}};
    findDamage(image.data(), _guard, -_guard, contents.guards);
    findDamage(body + _bytes, _guard, _bytes, contents.guards);
    if (contents.values.byteSize() != _bytes || layout.hasGaps() || layout.overlaps()) {
        erase(layout, body);
        if (alsoWritable != nullptr) {
            erase(*alsoWritable, body);
        }
        findDamage(body, _bytes, 0, contents.gaps);
    }
    return contents;
}

Damage GuardedBuffer::readGuards() {
    Damage damage;
    Bytes guard(_guard);
    for (const Index position : {-_guard, _bytes}) {
        _buffer->read(_guard + position, guard.data(), _guard);
        findDamage(guard.data(), _guard, position, damage);
    }
    return damage;
}

Bytes GuardedBuffer::poisonedImage(Index bytes) const {
    Bytes image(bytes);
    fillWithPoison(image.data(), bytes);
    return image;
}

void GuardedBuffer::fillWithPoison(std::byte* data, Index bytes) const {
    // Doubling what is there is as fast as memset, which takes no pattern.
    Index done = std::min<Index>(bytes, sizeof _poison);
    std::memcpy(data, &_poison, done);
    while (done < bytes) {
        const Index more = std::min({done, bytes - done, 16 * page});
        std::memcpy(data + done, data, more);
        done += more;
    }
}

void GuardedBuffer::erase(const Layout& layout, std::byte* body) const {
    Array poison(layout.element, layout.count());
    fillWithPoison(poison.data(), poison.byteSize());
    layout.scatter(poison, body);
}

void GuardedBuffer::findDamage(const std::byte* data, Index bytes, Index position, Damage& damage) const {
    std::byte clean[page];
    fillWithPoison(clean, page);
    for (Index start = 0; start < bytes; start += page) {
        const Index length = std::min(page, bytes - start);
        if (std::memcmp(data + start, clean, length) == 0) {
            continue;
        }
        for (Index i = 0; i < length; ++i) {
            if (data[start + i] != clean[i] && damage.bytes++ == 0) {
                damage.first = position + start + i;
            }
        }
    }
}

} // namespace fftcheck
