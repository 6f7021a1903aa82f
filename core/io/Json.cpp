#include "core/io/Json.h"

#include "core/base/Error.h"

#include <QtEndian>

namespace keyarc::json {
namespace {

bool holdsObjects(const Json& value)
{
    return value.is_array() && !value.empty() && value.front().is_object();
}

void print(const Json& value, int depth, std::string& text)
{
    if (!value.is_structured()) {
        text += value.dump();
        return;
    }
    const bool spread = depth == 0 || holdsObjects(value);
    text += value.is_object() ? '{' : '[';
    for (auto member = value.begin(); member != value.end(); ++member) {
        text += member == value.begin() ? "" : ",";
        if (spread) {
            text.append("\n").append(2 * std::size_t(depth + 1), ' ');
        } else if (member != value.begin()) {
            text += ' ';
        }
        if (value.is_object()) {
            text.append("\"").append(member.key()).append("\": ");
        }
        print(*member, depth + (spread ? 1 : 0), text);
    }
    if (spread) {
        text.append("\n").append(2 * std::size_t(depth), ' ');
    }
    text += value.is_object() ? '}' : ']';
}

template <class T>
bool pack(std::span<const double> values, const char* name, Json& result)
{
    const auto fits = [](double value) {
        return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max()
            && static_cast<T>(value) == value;
    };
    if (!std::ranges::all_of(values, fits)) {
        return false;
    }
    QByteArray bytes(std::ssize(values) * qsizetype(sizeof(T)), Qt::Uninitialized);
    for (std::size_t index = 0; index < values.size(); ++index) {
        qToLittleEndian(static_cast<T>(values[index]), bytes.data() + index * sizeof(T));
    }
    result[name] = bytes.toBase64().toStdString();
    return true;
}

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
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = qFromLittleEndian<T>(bytes.constData() + index * sizeof(T));
        if (!(std::abs(values[index]) <= limits::number)) {
            member->fail("holds a number that is not finite or is absurdly large");
        }
    }
    return true;
}

QString describe(const nlohmann::json& value)
{
    if (value.is_structured()) {
        return value.is_array() ? QString("a list of %1").arg(value.size()) : "an object";
    }
    return QString::fromStdString(value.dump()).left(60);
}

} // namespace

QByteArray print(const Json& value)
{
    std::string text;
    print(value, 0, text);
    return QByteArray::fromStdString(text) + '\n';
}

Json number(double value)
{
    return value == std::round(value) && std::abs(value) <= limits::number ? Json(std::llround(value)) : Json(value);
}

Json numbers(std::span<const double> values)
{
    Json list = Json::array();
    std::ranges::transform(values, std::back_inserter(list), number);
    return list;
}

Json packed(std::span<const double> values)
{
    Json result;
    if (!pack<quint8>(values, "u8", result) && !pack<quint16>(values, "u16", result)
        && !pack<quint32>(values, "u32", result) && !pack<float>(values, "f32", result)) {
        pack<double>(values, "f64", result);
    }
    return result;
}

Field::Field(const nlohmann::json& value, QStringList& warnings)
    : m_value(value)
    , m_warnings(warnings)
{
}

Field::Field(const nlohmann::json& value, const Field& parent, std::string name, int index)
    : m_value(value)
    , m_warnings(parent.m_warnings)
    , m_parent(&parent)
    , m_name(std::move(name))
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
    return (above.isEmpty() ? above : above + ", ") + QString::fromStdString(m_name);
}

void Field::fail(const QString& cause) const
{
    throw Error(place().isEmpty() ? cause : place() + ": " + cause);
}

QString Field::text() const
{
    if (!isText()) {
        fail("expected text in quotes but found " + describe(m_value));
    }
    return QString::fromStdString(m_value.get_ref<const std::string&>());
}

bool Field::flag() const
{
    if (!m_value.is_boolean() && m_value != 0 && m_value != 1) {
        fail("expected true or false but found " + describe(m_value));
    }
    return m_value.is_boolean() ? m_value.get<bool>() : m_value == 1;
}

double Field::number(double minimum, double maximum) const
{
    if (!m_value.is_number()) {
        fail("expected a number but found " + describe(m_value));
    }
    const auto value = m_value.get<double>();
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
    const auto index = names.indexOf(text().toLower());
    if (index < 0) {
        fail(describe(m_value) + " is not one of " + names.join(", "));
    }
    return static_cast<int>(index);
}

std::vector<double> Field::numbers(int width) const
{
    std::vector<double> values;
    if (!m_value.is_object()) {
        for (int index = 0; index < size(); ++index) {
            values.push_back(at(index).number());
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
    const auto& text = m_value.get_ref<const std::string&>();
    auto result = QByteArray::fromBase64Encoding(QByteArray::fromRawData(text.data(), std::ssize(text)),
                                                 QByteArray::AbortOnBase64DecodingErrors);
    if (!result) {
        fail("is not base64");
    }
    return std::move(result.decoded);
}

int Field::size() const
{
    if (!m_value.is_array()) {
        fail("expected a list but found " + describe(m_value));
    }
    return static_cast<int>(m_value.size());
}

Field Field::at(int index) const
{
    return {m_value.at(index), *this, {}, index};
}

std::optional<Field> Field::find(const std::string& name) const
{
    if (!m_value.is_object()) {
        fail("expected an object but found " + describe(m_value));
    }
    const auto member = m_value.find(name);
    if (member == m_value.end()) {
        return {};
    }
    m_read.push_back(&*member);
    return member->is_null() ? std::nullopt : std::optional(Field(*member, *this, name, -1));
}

Field Field::required(const std::string& name) const
{
    if (auto member = find(name)) {
        return *std::move(member);
    }
    if (!m_value.contains(name)) {
        fail(QString("\"%1\" is missing").arg(name.c_str()));
    }
    return {m_value[name], *this, name, -1};
}

bool Field::isSet(const std::string& name) const
{
    const auto member = find(name);
    return member && member->flag();
}

void Field::each(const std::string& name, const std::function<void(Field&)>& read) const
{
    if (const auto list = find(name)) {
        for (int index = 0; index < list->size(); ++index) {
            Field element = list->at(index);
            read(element);
            element.warnOfUnread();
        }
    }
}

void Field::warnOfUnread() const
{
    constexpr int mostWarnings = 1000;
    for (auto member = m_value.begin(); member != m_value.end() && m_warnings.size() < mostWarnings; ++member) {
        if (std::ranges::count(m_read, &*member) == 0) {
            m_warnings << Field(*member, *this, member.key(), -1).place() + ": unknown field, left out";
            if (m_warnings.size() == mostWarnings) {
                m_warnings << "any further unknown fields are left out too";
            }
        }
    }
}

} // namespace keyarc::json
