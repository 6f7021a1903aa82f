#pragma once

#include "core/base/Limits.h"
#include "core/geometry/Types.h"

#include <nlohmann/json.hpp>

#include <QStringList>

#include <functional>
#include <span>

namespace keyarc::json {

using Json = nlohmann::ordered_json;

/// Each object in a list starts a line, so that a node or a key is one line of a diff.
[[nodiscard]] QByteArray print(const Json& value);
/// A whole number is written without a fraction.
[[nodiscard]] Json number(double value);
[[nodiscard]] Json numbers(std::span<const double> values);
/// {"f32": base64}, in the smallest of u8, u16, u32, f32 and f64 that holds every number exactly.
[[nodiscard]] Json packed(std::span<const double> values);

/// A value being read, which knows its place in the file. Every accessor throws Error, naming that place.
class Field {
public:
    /// The whole file. Members that nothing asks for are added to `warnings`.
    Field(const nlohmann::json& value, QStringList& warnings);

    [[noreturn]] void fail(const QString& cause) const;
    /// Uses a better name than its index for this object in messages.
    void rename(const QString& place) { m_label = place; }

    [[nodiscard]] bool isNull() const { return m_value.is_null(); }
    [[nodiscard]] bool isText() const { return m_value.is_string(); }
    [[nodiscard]] QString text() const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] double number(double minimum = -limits::number, double maximum = limits::number) const;
    [[nodiscard]] double frame() const { return number(-limits::frame, limits::frame); }
    [[nodiscard]] int integer(int minimum, int maximum) const;
    [[nodiscard]] int choice(const QStringList& names) const;
    /// A list of numbers, plain or packed, whose length is a multiple of `width`.
    [[nodiscard]] std::vector<double> numbers(int width = 1) const;
    [[nodiscard]] std::vector<double> exactly(int count) const;
    [[nodiscard]] QByteArray base64() const;

    [[nodiscard]] int size() const;
    /// A child refers to this field, and must not outlive it.
    [[nodiscard]] Field at(int index) const;
    [[nodiscard]] Field required(const std::string& name) const;
    /// Empty if the member is missing or null.
    [[nodiscard]] std::optional<Field> find(const std::string& name) const;
    /// A flag that is false if it is missing.
    [[nodiscard]] bool isSet(const std::string& name) const;
    /// Calls `read` on each object of the member, if there is one, and then warns of what it did not ask for.
    void each(const std::string& name, const std::function<void(Field&)>& read) const;
    void warnOfUnread() const;

private:
    Field(const nlohmann::json& value, const Field& parent, std::string name, int index);
    [[nodiscard]] QString place() const;

    const nlohmann::json& m_value;
    QStringList& m_warnings;
    const Field* m_parent = nullptr;
    std::string m_name;
    int m_index = -1;
    QString m_label;
    mutable std::vector<const nlohmann::json*> m_read;
};

} // namespace keyarc::json
