#pragma once

// Python's headers have a field named slots, which Qt's define away.
#pragma push_macro("slots")
#undef slots
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#pragma pop_macro("slots")

#include <QJsonValue>
#include <QVariant>

/// Lets bound functions take and return QString. A path object counts as text.
template <>
struct pybind11::detail::type_caster<QString> {
    PYBIND11_TYPE_CASTER(QString, const_name("str"));

    bool load(handle source, bool /*convert*/)
    {
        if (!isinstance<str>(source) && !hasattr(source, "__fspath__")) {
            return false;
        }
        value = QString::fromStdString(module_::import("os").attr("fsdecode")(source).cast<std::string>());
        return true;
    }

    static handle cast(const QString& text, return_value_policy, handle) { return str(text.toStdString()).release(); }
};

namespace keyarc {

namespace py = pybind11;
using namespace py::literals;

using NumberArray = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// A Python value as an operation's argument. Arrays are flattened. Throws BadArguments, with `name`, for anything
/// else.
[[nodiscard]] QVariant argumentFrom(const py::handle& value, const QString& name);

[[nodiscard]] py::object toPython(const QJsonValue& value);

} // namespace keyarc
