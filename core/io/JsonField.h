#pragma once

#include "core/base/Limits.h"

#include <QStringList>
#include <QVarLengthArray>
#include <functional>
#include <optional>
#include <simdjson.h>

namespace keyarc::json {

/// Parses with simdjson, for speed; nlohmann's parser runs only to locate the fault in a broken file. The result lasts
/// as long as the parser. Throws Error, naming the line, if the text is not JSON; `what` is the kind of file expected,
/// such as "a glTF file". The text is not copied if enough `spare` bytes can be read past its end.
[[nodiscard]] simdjson::dom::element parse(simdjson::dom::parser& parser, QByteArrayView text, const QString& what,
                                           qsizetype spare = 0);

/// Empty if the text is not base64.
[[nodiscard]] std::optional<QByteArray> fromBase64(std::string_view text);

/// A value being read, which knows its place in the file. Every accessor throws Error, naming that place.
class Field {
public:
    /// The whole file. Members that nothing asks for are added to `warnings`.
    Field(simdjson::dom::element value, QStringList& warnings);

    [[noreturn]] void fail(const QString& cause) const;
    /// Uses a better name than its index for this object in messages.
    void rename(const QString& place) { m_label = place; }

    [[nodiscard]] bool isNull() const { return m_value.is_null(); }
    [[nodiscard]] bool isText() const { return m_value.is_string(); }
    [[nodiscard]] QString text() const { return QString::fromUtf8(utf8()); }
    /// Valid for as long as the parser lives.
    [[nodiscard]] QByteArrayView utf8() const;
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
    [[nodiscard]] Field required(std::string_view name) const;
    /// Empty if the member is missing or null.
    [[nodiscard]] std::optional<Field> find(std::string_view name) const;
    /// Empty only if it is missing.
    [[nodiscard]] std::optional<Field> member(std::string_view name) const;
    /// A flag that is false if it is missing.
    [[nodiscard]] bool isSet(std::string_view name) const;
    /// Calls `read` on each object in the named list, if there is one, and warns of members that `read` did not ask
    /// for.
    void each(std::string_view name, const std::function<void(Field&)>& read) const;
    void warnOfUnread() const;
    /// Calls `read` on each member of an object.
    void eachMember(const std::function<void(std::string_view name, const Field&)>& read) const;
    /// The members that nothing has asked for, as the text of a JSON object; empty if there are none.
    [[nodiscard]] std::string unread() const;
    /// The whole value, as JSON text.
    [[nodiscard]] std::string printed() const { return simdjson::minify(m_value); }

private:
    Field(simdjson::dom::element value, const Field& parent, std::string_view name, int index);
    [[nodiscard]] QString place() const;
    [[nodiscard]] simdjson::dom::array list() const;

    simdjson::dom::element m_value;
    QStringList& m_warnings;
    const Field* m_parent = nullptr;
    std::string_view m_name;
    int m_index = -1;
    QString m_label;
    mutable QVarLengthArray<const char*, 8> m_read;         ///< The names of the members that were asked for.
    mutable std::vector<simdjson::dom::element> m_elements; ///< A list's elements, cached when first indexed.
};

} // namespace keyarc::json
