#include "core/io/JsonField.h"

#include "core/base/Error.h"
#include "core/base/System.h"
#include "core/io/Nesting.h"

#include <QtEndian>
#include <modp_b64.h>
#include <nlohmann/json.hpp>
#include <utility>

namespace keyarc::json {
namespace {

template <class T>
bool unpack(const Field& field, const char* name, std::vector<double>& values)
{
    const auto member = field.find(name);
    if (!member) {
        return false;
    }
    const QByteArray bytes = member->base64();
    if (bytes.size() % sizeof(T) != 0) {
        member->fail("is cut short");
    }
    values.resize(bytes.size() / sizeof(T));
    const char* next = bytes.constData();
    for (double& value : values) {
        value = qFromLittleEndian<T>(std::exchange(next, next + sizeof(T)));
        if (!(std::abs(value) <= limits::number)) {
            member->fail("holds a number that is not finite or is absurdly large");
        }
    }
    return true;
}

QString describe(simdjson::dom::element value)
{
    if (value.is_array()) {
        return QString("a list of %1").arg(value.get_array().value_unsafe().size());
    }
    return value.is_object() ? "an object" : QString::fromStdString(simdjson::minify(value)).left(60);
}

/// simdjson does not say where a fault lies, so nlohmann's slower parser looks for it.
QString faultIn(QByteArrayView text, simdjson::error_code code)
{
    requireShallow(text);
    try {
        (void)nlohmann::json::parse(text.begin(), text.end()).size();
    } catch (const nlohmann::json::exception& error) {
        // The text begins with the library's own code for the error, in brackets.
        return QString::fromUtf8(error.what()).section("] ", 1).left(300);
    }
    return code == simdjson::NUMBER_ERROR ? "a whole number has too many digits" : simdjson::error_message(code);
}

} // namespace

simdjson::dom::element parse(simdjson::dom::parser& parser, QByteArrayView text, const QString& what, qsizetype spare)
{
    const QByteArrayView byteOrderMark("\xEF\xBB\xBF");
    text = text.sliced(text.startsWith(byteOrderMark) ? byteOrderMark.size() : 0);
    simdjson::dom::element root;
    simdjson::error_code code = parser.allocate(text.size(), limits::nesting + 1);
    code = code != simdjson::SUCCESS ? code : parser.doc.allocate(text.size());
    if (code == simdjson::SUCCESS) {
        preferHugePages(parser.doc.string_buf.get(), text.size());
        code = parser.parse(text.data(), text.size(), spare < qsizetype{simdjson::SIMDJSON_PADDING}).get(root);
    }
    if (code == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    if (code != simdjson::SUCCESS) {
        throw Error("it is damaged, cut short or not " + what + " (" + faultIn(text, code) + ')');
    }
    return root;
}

std::optional<QByteArray> fromBase64(std::string_view text)
{
    std::string padded;
    if (text.size() % 4 != 0) {
        text = padded = std::string(text).append(4 - text.size() % 4, '=');
    }
    QByteArray bytes(static_cast<qsizetype>(modp_b64_decode_len(text.size())), Qt::Uninitialized);
    const auto size = static_cast<qsizetype>(modp_b64_decode(bytes.data(), text.data(), text.size()));
    bytes.truncate(size);
    return size < 0 ? std::nullopt : std::optional(std::move(bytes));
}

Field::Field(simdjson::dom::element value, QStringList& warnings)
    : m_value(value)
    , m_warnings(warnings)
{
}

Field::Field(simdjson::dom::element value, const Field& parent, std::string_view name, int index)
    : m_value(value)
    , m_warnings(parent.m_warnings)
    , m_parent(&parent)
    , m_name(name)
    , m_index(index)
{
}

QString Field::place() const
{
    if (!m_label.isEmpty() || m_parent == nullptr) {
        return m_label;
    }
    const QString above = m_parent->place();
    if (m_index >= 0) {
        return above + QString("[%1]").arg(m_index);
    }
    return (above.isEmpty() ? above : above + ", ") + QString::fromUtf8(QByteArrayView(m_name));
}

void Field::fail(const QString& cause) const
{
    throw Error(place().isEmpty() ? cause : place() + ": " + cause);
}

QByteArrayView Field::utf8() const
{
    if (!isText()) {
        fail("expected text in quotes but found " + describe(m_value));
    }
    return m_value.get_string().value_unsafe();
}

bool Field::flag() const
{
    if (m_value.is_bool()) {
        return m_value.get_bool().value_unsafe();
    }
    const double value = m_value.is_number() ? m_value.get_double().value_unsafe() : -1;
    if (value != 0 && value != 1) {
        fail("expected true or false but found " + describe(m_value));
    }
    return value == 1;
}

double Field::number(double minimum, double maximum) const
{
    if (!m_value.is_number()) {
        fail("expected a number but found " + describe(m_value));
    }
    const double value = m_value.get_double().value_unsafe();
    if (value < minimum || value > maximum) {
        fail(QString("%1 is outside %2 to %3").arg(value).arg(minimum).arg(maximum));
    }
    return value;
}

int Field::integer(int minimum, int maximum) const
{
    const double value = number(minimum, maximum);
    if (value != std::round(value)) {
        fail("expected a whole number but found " + describe(m_value));
    }
    return static_cast<int>(value);
}

int Field::choice(const QStringList& names) const
{
    const auto index =
        std::ranges::find_if(
            names, [given = text()](const QString& name) { return name.compare(given, Qt::CaseInsensitive) == 0; })
        - names.begin();
    if (index == names.size()) {
        fail(describe(m_value) + " is not one of " + names.join(", "));
    }
    return static_cast<int>(index);
}

std::vector<double> Field::numbers(int width) const
{
    std::vector<double> values;
    if (!m_value.is_object()) {
        for (const simdjson::dom::element element : list()) {
            values.push_back(Field(element, *this, {}, static_cast<int>(values.size())).number());
        }
    } else if (!unpack<float>(*this, "f32", values) && !unpack<double>(*this, "f64", values)
               && !unpack<quint8>(*this, "u8", values) && !unpack<quint16>(*this, "u16", values)
               && !unpack<quint32>(*this, "u32", values)) {
        fail("expected a list of numbers, or one packed as u8, u16, u32, f32 or f64");
    } else {
        warnOfUnread();
    }
    if (values.size() % width != 0) {
        fail(QString("has %1 numbers, which is not a multiple of %2").arg(values.size()).arg(width));
    }
    return values;
}

std::vector<double> Field::exactly(int count) const
{
    std::vector<double> values = numbers();
    if (std::ssize(values) != count) {
        fail(QString("expected %1 numbers but found %2").arg(count).arg(values.size()));
    }
    return values;
}

QByteArray Field::base64() const
{
    if (!isText()) {
        fail("expected base64 text but found " + describe(m_value));
    }
    std::optional<QByteArray> bytes = fromBase64(m_value.get_string().value_unsafe());
    if (!bytes) {
        fail("is not base64");
    }
    return *std::move(bytes);
}

simdjson::dom::array Field::list() const
{
    if (!m_value.is_array()) {
        fail("expected a list but found " + describe(m_value));
    }
    return m_value.get_array().value_unsafe();
}

int Field::size() const
{
    if (m_elements.empty()) {
        for (const simdjson::dom::element element : list()) {
            m_elements.push_back(element);
        }
    }
    return static_cast<int>(m_elements.size());
}

Field Field::at(int index) const
{
    if (index >= size()) {
        fail("is too short");
    }
    return {m_elements[index], *this, {}, index};
}

std::optional<Field> Field::member(std::string_view name) const
{
    if (!m_value.is_object()) {
        fail("expected an object but found " + describe(m_value));
    }
    std::optional<simdjson::dom::key_value_pair> last;
    for (const auto members = m_value.get_object().value_unsafe(); const auto pair : members) {
        if (pair.key == name) {
            m_read.push_back(pair.key.data());
            last = pair;
        }
    }
    return last ? std::optional(Field(last->value, *this, last->key, -1)) : std::nullopt;
}

std::optional<Field> Field::find(std::string_view name) const
{
    std::optional<Field> found = member(name);
    if (found && found->isNull()) {
        found.reset();
    }
    return found;
}

Field Field::required(std::string_view name) const
{
    std::optional<Field> found = member(name);
    if (!found) {
        fail(QString("\"%1\" is missing").arg(QString::fromUtf8(QByteArrayView(name))));
    }
    return *std::move(found);
}

bool Field::isSet(std::string_view name) const
{
    const auto member = find(name);
    return member && member->flag();
}

void Field::each(std::string_view name, const std::function<void(Field&)>& read) const
{
    if (const auto list = find(name)) {
        for (int index = 0; index < list->size(); ++index) {
            Field element = list->at(index);
            read(element);
            element.warnOfUnread();
        }
    }
}

void Field::eachMember(const std::function<void(std::string_view, const Field&)>& read) const
{
    if (!m_value.is_object()) {
        fail("expected an object but found " + describe(m_value));
    }
    for (const auto members = m_value.get_object().value_unsafe(); const auto [name, value] : members) {
        read(name, Field(value, *this, name, -1));
    }
}

std::string Field::unread() const
{
    std::string text;
    eachMember([&](std::string_view name, const Field& value) {
        if (!m_read.contains(name.data())) {
            text += (text.empty() ? '{' : ',') + nlohmann::json(name).dump() + ':' + value.printed();
        }
    });
    return text.empty() ? text : text + '}';
}

void Field::warnOfUnread() const
{
    constexpr int mostWarnings = 1000;
    simdjson::dom::object members;
    if (m_value.get(members) != simdjson::SUCCESS) {
        return;
    }
    std::sort(m_read.begin(), m_read.end());
    for (const auto [name, value] : members) {
        if (m_warnings.size() < mostWarnings && !std::binary_search(m_read.begin(), m_read.end(), name.data())) {
            m_warnings << Field(value, *this, name, -1).place() + ": unknown field, left out";
            if (m_warnings.size() == mostWarnings) {
                m_warnings << "any further unknown fields are left out too";
            }
        }
    }
}

} // namespace keyarc::json
