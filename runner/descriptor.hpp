#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace fftcheck {

/// Owns a file descriptor.
class Descriptor {
public:
    /// Throws, naming `what`, if the call that gave `number` failed.
    Descriptor(int number, const std::string& what) : _number(number) {
        if (number < 0) {
            throw std::system_error(errno, std::generic_category(), what);
        }
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(_number); }

    int get() const { return _number; }

private:
    int _number;
};

} // namespace fftcheck
