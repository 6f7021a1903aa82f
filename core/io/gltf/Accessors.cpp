#include "core/io/gltf/Input.h"

#include <QtEndian>

namespace keyarc::gltf {
namespace {

/// Calls `use` with a value of the type that OpenGL's number stands for.
template <class Use>
auto withComponent(int componentType, const Use& use)
{
    switch (componentType) {
    case 5120: return use(qint8{});
    case 5121: return use(quint8{});
    case 5122: return use(qint16{});
    case 5123: return use(quint16{});
    case 5125: return use(quint32{});
    case 5126: return use(float{});
    default: throw Error(QString("has the unknown component type %1").arg(componentType));
    }
}

template <class T, class Scalar>
void decodeElements(const char* bytes, std::size_t stride, Eigen::MatrixX<Scalar>& values)
{
    // Without gaps between its elements, the whole is one run.
    const bool gapless = stride == values.rows() * sizeof(T);
    const std::size_t runs = gapless ? 1 : values.cols();
    const std::size_t length = gapless ? values.size() : values.rows();
    for (std::size_t run = 0; run < runs; ++run) {
        const char* source = bytes + run * stride;
        Scalar* target = values.data() + run * length;
        for (std::size_t index = 0; index < length; ++index) {
            target[index] = static_cast<Scalar>(qFromLittleEndian<T>(source + index * sizeof(T)));
        }
    }
}

} // namespace

double fullScaleOf(int componentType)
{
    return withComponent(
        componentType, []<class T>(T) -> double { return std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1; });
}

void Input::readAccessorLayouts()
{
    static const std::map<std::string_view, int> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                        {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    m_accessors.reserve(count("accessors"));
    for (int index = 0; index < count("accessors"); ++index) {
        const Field field = item("accessors", index);
        const Field type = field.required("type");
        const auto width = widths.find({type.utf8().data(), std::size_t(type.utf8().size())});
        if (width == widths.end()) {
            type.fail(QString("\"%1\" is not a type of accessor").arg(type.text().left(60)));
        }
        const auto offset = field.find("byteOffset");
        m_accessors.push_back(
            {link(field, "bufferView", "bufferViews"), std::size_t(offset ? offset->integer(0, INT_MAX) : 0),
             field.required("componentType").integer(0, INT_MAX), field.isSet("normalized"), width->second,
             static_cast<std::size_t>(field.required("count").number(0)), field.find("sparse").has_value()});
    }
}

const AccessorLayout& Input::accessor(int index) const
{
    if (index < 0 || index >= std::ssize(m_accessors)) {
        (void)item("accessors", index);
    }
    return m_accessors[index];
}

template <class Scalar>
Eigen::MatrixX<Scalar> Input::dense(const AccessorLayout& layout)
{
    if (layout.view < 0) {
        return Eigen::MatrixX<Scalar>::Zero(layout.width, layout.count);
    }
    const QByteArrayView bytes = viewBytes(layout.view);
    const Field view = item("bufferViews", layout.view);
    const auto stated = view.find("byteStride");
    Eigen::MatrixX<Scalar> values;
    withComponent(layout.componentType, [&]<class T>(T) {
        const std::size_t element = layout.width * sizeof(T);
        const std::size_t stride = std::max<std::size_t>(stated ? stated->integer(0, INT_MAX) : 0, element);
        if (layout.count > 0 && layout.offset + (layout.count - 1) * stride + element > std::size_t(bytes.size())) {
            throw Error(QString("reaches past the end of buffer view %1").arg(layout.view));
        }
        values.resize(layout.width, layout.count);
        layout.count > 0 ? decodeElements<T>(bytes.data() + layout.offset, stride, values) : void();
    });
    if (const auto scale = static_cast<Scalar>(fullScaleOf(layout.componentType)); layout.normalized && scale != 1) {
        values = (values / scale).cwiseMax(-1);
    }
    return values;
}

template <class Scalar>
Eigen::MatrixX<Scalar> Input::numbers(int index, int width)
{
    const AccessorLayout& layout = accessor(index);
    try {
        if (width != 0 && layout.width != width) {
            throw Error(QString("has %1 components where %2 are needed").arg(layout.width).arg(width));
        }
        // Room for the indices of a mesh at the limit. Without a buffer view, nothing else bounds the count.
        const std::size_t most = std::size_t{limits::verticesPerMesh} * (layout.view < 0 ? 3 : 16) / layout.width;
        if (layout.count > most) {
            throw Error(QString("has %1 elements; the limit is %2").arg(layout.count).arg(most));
        }
        Eigen::MatrixX<Scalar> values = dense<Scalar>(layout);
        if (layout.sparse) {
            const Field field = item("accessors", index);
            const Field sparse = field.required("sparse");
            const std::size_t count = sparse.required("count").integer(0, static_cast<int>(layout.count));
            const auto layoutOf = [&](const Field& part, AccessorLayout like) {
                const auto offset = part.find("byteOffset");
                like.view = part.required("bufferView").integer(0, INT_MAX);
                like.offset = offset ? offset->integer(0, INT_MAX) : 0;
                like.count = count;
                return like;
            };
            const Field indices = sparse.required("indices");
            const Eigen::MatrixXd places = dense<double>(
                layoutOf(indices, {.componentType = indices.required("componentType").integer(0, INT_MAX)}));
            const Eigen::MatrixX<Scalar> replacements = dense<Scalar>(layoutOf(sparse.required("values"), layout));
            for (Eigen::Index at = 0; at < places.size(); ++at) {
                if (!(places(at) >= 0 && places(at) < values.cols())) {
                    throw Error("has a sparse index past its end");
                }
                values.col(static_cast<Eigen::Index>(places(at))) = replacements.col(at);
            }
        }
        if (values.size() > 0 && !(values.cwiseAbs().template maxCoeff<Eigen::PropagateNaN>() <= limits::number)) {
            throw Error("holds a number that is not finite or is absurdly large");
        }
        return values;
    } catch (const Error& error) {
        throw Error(QString("accessor %1: ").arg(index) + error.message());
    }
}

template Eigen::MatrixXf Input::numbers<float>(int, int);
template Eigen::MatrixXd Input::numbers<double>(int, int);

} // namespace keyarc::gltf
