#include "core/support/text.hpp"
#include "diagnosis/files/binary_values.hpp"
#include "diagnosis/files/stored_array.hpp"

#include <matio.h>

#include <map>

namespace fftcheck::diagnosis {
namespace {

using MatFile = std::shared_ptr<mat_t>;
using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio tells of most damage only in its log, and then goes on.
std::string firstComplaint;

void noteComplaint(int level, char* message) {
    if (firstComplaint.empty() && level <= MATIO_LOG_LEVEL_WARNING) {
        firstComplaint = message;
    }
}

void require(bool isSound) {
    if (!isSound || !firstComplaint.empty()) {
        throw BadInput(fmt::format("is a damaged or truncated MATLAB file{}{}", firstComplaint.empty() ? "" : ": ",
                                   excerpt(firstComplaint, 100)));
    }
}

/// Returns nothing for a string, a structure, a cell array, a sparse matrix or an empty one.
std::optional<BinaryForm> formOf(const matvar_t& variable) {
    static const std::map<matio_classes, char> kinds{
        {MAT_C_DOUBLE, 'f'}, {MAT_C_SINGLE, 'f'}, {MAT_C_INT8, 'i'},   {MAT_C_INT16, 'i'},  {MAT_C_INT32, 'i'},
        {MAT_C_INT64, 'i'},  {MAT_C_UINT8, 'u'},  {MAT_C_UINT16, 'u'}, {MAT_C_UINT32, 'u'}, {MAT_C_UINT64, 'u'}};
    if (kinds.count(variable.class_type) == 0 || variable.dims == nullptr) {
        return std::nullopt;
    }
    Shape shape(variable.dims, variable.dims + variable.rank);
    if (shape.empty() || *std::min_element(shape.begin(), shape.end()) < 1) {
        return std::nullopt;
    }
    // MATLAB has no arrays of one axis, and transforms a row or a column along its length.
    if (shape.size() == 2 && contains(shape, 1)) {
        shape = {product(shape)};
    }
    return BinaryForm{kinds.at(variable.class_type), static_cast<Index>(Mat_SizeOfClass(variable.class_type)), false,
                      true, shape};
}

ShapedArray readVariable(const MatFile& file, const std::string& name, const std::optional<BinaryForm>& form) {
    if (!form) {
        throw BadInput("is not a full array of numbers: expected no structure, cell array, string or sparse matrix");
    }
    requireUnpackable(form->shape);
    const Variable variable(Mat_VarRead(file.get(), name.c_str()), Mat_VarFree);
    require(variable && variable->data != nullptr && static_cast<Index>(variable->nbytes) == form->bytes());
    if (variable->isComplex == 0) {
        return decodedValues(*form, variable->data);
    }
    const auto* parts = static_cast<const mat_complex_split_t*>(variable->data);
    return complexFromParts(decodedValues(*form, parts->Re), decodedValues(*form, parts->Im));
}

} // namespace
} // namespace fftcheck::diagnosis

void fftcheckListArrays(const std::string& path, fftcheck::diagnosis::StoredArrays& arrays) {
    using namespace fftcheck::diagnosis;
    firstComplaint.clear();
    Mat_LogInitFunc("fftcheck", noteComplaint);
    const MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    require(file != nullptr);
    bool knowsAClass = false;
    while (const Variable variable{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
        if (variable->name != nullptr && *variable->name != '\0') {
            const std::string name = variable->name;
            knowsAClass = knowsAClass || variable->class_type != MAT_C_EMPTY;
            const auto form = formOf(*variable);
            arrays.push_back(
                {name, form ? form->shape : fftcheck::Shape(), [=] { return readVariable(file, name, form); }});
        }
    }
    require(!arrays.empty());
    if (!knowsAClass && Mat_GetVersion(file.get()) == MAT_FT_MAT73) {
        throw fftcheck::BadInput("has only variables whose class matio cannot read, as hdf5storage writes them: save "
                                 "them with -v7, or as .npz");
    }
}
