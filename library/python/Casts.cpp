#include "library/python/Casts.h"

#include "core/ops/Parameter.h"

#include <QJsonArray>
#include <QJsonObject>

namespace keyarc {

QVariant argumentFrom(const py::handle& value, const QString& name)
{
    if (value.is_none()) {
        return {};
    }
    if (py::isinstance<py::str>(value) || py::hasattr(value, "__fspath__")) {
        return value.cast<QString>();
    }
    if (py::isinstance<py::bool_>(value)) {
        return value.cast<bool>();
    }
    if (py::isinstance<py::int_>(value) || py::isinstance<py::float_>(value)) {
        return value.cast<double>();
    }
    // NumPy sorts out the rest: its own scalars, and lists of any depth.
    const py::array array = py::array::ensure(value);
    const char kind = array ? array.dtype().kind() : 'O';
    if (kind == 'U') {
        const auto names = array.attr("ravel")().attr("tolist")().cast<std::vector<QString>>();
        return QStringList(names.begin(), names.end());
    }
    if (!QByteArray("biuf").contains(kind)) {
        throw BadArguments(name + " cannot be " + py::repr(value).cast<QString>().left(80));
    }
    const NumberArray numbers(array);
    if (numbers.ndim() == 0) {
        return kind == 'b' ? QVariant(*numbers.data() != 0) : QVariant(*numbers.data());
    }
    return numberList(std::span(numbers.data(), numbers.size()));
}

py::object toPython(const QJsonValue& value)
{
    if (value.isArray()) {
        py::list list;
        for (const QJsonValue item : value.toArray()) {
            list.append(toPython(item));
        }
        return list;
    }
    if (value.isObject()) {
        const QJsonObject object = value.toObject();
        py::dict members;
        for (auto member = object.begin(); member != object.end(); ++member) {
            members[py::cast(member.key())] = toPython(member.value());
        }
        return members;
    }
    if (value.isDouble()) {
        return value.toVariant().typeId() == QMetaType::Double ? py::cast(value.toDouble())
                                                               : py::cast(value.toInteger());
    }
    return value.isString() ? py::cast(value.toString()) : (value.isBool() ? py::cast(value.toBool()) : py::none());
}

} // namespace keyarc
