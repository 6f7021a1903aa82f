#include "core/io/fbx/Records.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/Conventions.h"

#include <QtEndian>
#include <zlib.h>

namespace keyarc::fbx {
namespace {

/// Deflate cannot pack more than this many bytes into one.
constexpr std::int64_t mostCompression = 1032;

/// An array in a binary record.
struct PackedArray {
    char type = 0; ///< Zero for no array.
    std::int64_t count = 0;
    bool deflated = false;
    Text bytes;

    [[nodiscard]] int width() const { return type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1; }
};

template <class Stored>
Stored storedAt(const char* at, Encoding encoding)
{
    return encoding == Encoding::BigEndian ? qFromBigEndian<Stored>(at) : qFromLittleEndian<Stored>(at);
}

template <class Number, class Stored>
Number converted(Stored stored)
{
    if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>) {
        return saturated<Number>(stored);
    } else {
        return static_cast<Number>(stored);
    }
}

struct Cursor {
    Text rest;
    Encoding encoding;

    Text take(std::uint64_t count)
    {
        if (count > rest.size()) {
            failAsDamaged("a record is longer than what holds it");
        }
        return std::exchange(rest, rest.substr(count)).substr(0, count);
    }

    template <class Stored>
    Stored read()
    {
        return storedAt<Stored>(&take(sizeof(Stored)).front(), encoding);
    }

    /// Reads the next value into `value` or, if it is an array, into `array`. False at the end.
    bool next(Datum& value, PackedArray& array)
    {
        array.type = 0;
        if (encoding == Encoding::Plain || rest.empty()) {
            return takeTextValue(rest, value);
        }
        const auto set = [&](auto number) { value = {double(number), converted<std::int64_t>(number)}; };
        switch (const char type = take(1).front()) {
        case 'B':
        case 'C':
        case 'Z': set(read<quint8>()); break;
        case 'Y': set(read<qint16>()); break;
        case 'I': set(read<qint32>()); break;
        case 'L': set(read<qint64>()); break;
        case 'F': set(read<float>()); break;
        case 'D': set(read<double>()); break;
        case 'R':
        case 'S': value = {.text = take(read<quint32>()), .isText = true}; break;
        default:
            if (Text("bcdfil").find(type) == Text::npos) {
                failAsDamaged("a value has an unknown type");
            }
            array = {type, read<quint32>(), read<quint32>() != 0, take(read<quint32>())};
        }
        return true;
    }
};

template <class Number>
void unpack(const PackedArray& array, Encoding encoding, std::vector<Number>& numbers)
{
    const uLongf size = array.count * array.width();
    QByteArray inflated(array.deflated ? qsizetype(size) : 0, Qt::Uninitialized);
    if (uLongf written = size; array.deflated && size > 0
        && (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &written,
                       reinterpret_cast<const Bytef*>(array.bytes.data()), array.bytes.size())
                != Z_OK
            || written != size)) {
        failAsDamaged("an array cannot be unpacked");
    }
    const char* bytes = array.deflated ? inflated.constData() : array.bytes.data();
    const std::size_t first = numbers.size();
    numbers.resize(first + array.count);
    const auto copy = [&]<class Stored>(Stored) {
        for (std::int64_t index = 0; index < array.count; ++index) {
            numbers[first + index] = converted<Number>(storedAt<Stored>(bytes + index * sizeof(Stored), encoding));
        }
    };
    switch (array.type) {
    case 'd': return copy(0.0);
    case 'f': return copy(0.0F);
    case 'l': return copy(qint64{0});
    case 'i': return copy(qint32{0});
    default: return copy(quint8{0});
    }
}

class BinaryParser {
public:
    explicit BinaryParser(Text file)
        : m_file(file)
    {
    }

    Record parse()
    {
        Cursor cursor{m_file.substr(binaryMagic.size()), Encoding::LittleEndian};
        cursor.encoding = cursor.read<quint8>() == 1 ? Encoding::BigEndian : Encoding::LittleEndian;
        m_wide = cursor.read<quint32>() >= 7500;
        Record root{.encoding = cursor.encoding};
        readChildren(cursor, root, 0);
        return root;
    }

private:
    /// The list ends with an empty record or, below the top level, at the end of its parent.
    void readChildren(Cursor cursor, Record& parent, int depth)
    {
        const auto offset = [&] { return m_wide ? cursor.read<quint64>() : cursor.read<quint32>(); };
        while (depth == 0 || !cursor.rest.empty()) {
            const std::uint64_t end = offset();
            offset(); // The number of values, which their bytes give too.
            const std::uint64_t length = offset();
            const Text name = cursor.take(cursor.read<quint8>());
            if (end == 0) {
                return;
            }
            if (depth >= limits::nesting) {
                throw Error(QString("its records nest deeper than the limit of %1").arg(limits::nesting));
            }
            if (++m_records > limits::fbxRecords) {
                throw Error(QString("it has more records than the limit of %1").arg(limits::fbxRecords));
            }
            Record& record = parent.children.emplace_back(Record{name, cursor.take(length), cursor.encoding});
            checkArrays(record);
            readChildren({cursor.take(end - (cursor.rest.data() - m_file.data())), cursor.encoding}, record, depth + 1);
        }
    }

    void checkArrays(const Record& record)
    {
        Datum value;
        PackedArray array;
        for (Cursor cursor{record.data, record.encoding}; cursor.next(value, array);) {
            m_numbers += array.type != 0 ? array.count : 0;
            if (m_numbers > limits::unpackedNumbers) {
                throw Error(QString("its arrays hold more numbers than the limit of %1").arg(limits::unpackedNumbers));
            }
            if (array.type != 0
                && array.count * array.width() > std::ssize(array.bytes) * (array.deflated ? mostCompression : 1)) {
                failAsDamaged("an array has fewer bytes than its numbers need");
            }
        }
    }

    Text m_file;
    bool m_wide = false; ///< Offsets have 64 bits.
    int m_records = 0;
    std::int64_t m_numbers = 0;
};

} // namespace

void failAsDamaged(const QString& cause)
{
    throw Error("it is damaged or cut short: " + cause);
}

const Record& Record::operator[](Text child) const
{
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

QVarLengthArray<Datum, 8> Record::values() const
{
    QVarLengthArray<Datum, 8> all;
    Datum value;
    PackedArray array;
    for (Cursor cursor{data, encoding}; all.size() < 8 && cursor.next(value, array);) {
        array.type == 0 ? all.push_back(value) : void();
    }
    return all;
}

template <class Number>
std::vector<Number> Record::numbers(std::int64_t most) const
{
    std::vector<Number> all;
    Datum value;
    PackedArray array;
    for (Cursor cursor{data, encoding}; cursor.next(value, array);) {
        if (std::ssize(all) + (array.type == 0 ? 1 : array.count) > most) {
            throw Error(
                QString("a list of %1 has more numbers than the limit of %2").arg(QString::fromUtf8(name)).arg(most));
        }
        if (array.type != 0) {
            unpack(array, encoding, all);
        } else {
            all.push_back(std::is_integral_v<Number> ? Number(value.integer) : Number(value.number));
        }
    }
    return all;
}

template std::vector<int> Record::numbers(std::int64_t) const;
template std::vector<std::int64_t> Record::numbers(std::int64_t) const;
template std::vector<float> Record::numbers(std::int64_t) const;
template std::vector<double> Record::numbers(std::int64_t) const;

QByteArray Record::content() const
{
    QByteArray bytes;
    Datum value;
    PackedArray array;
    for (Cursor cursor{data, encoding}; cursor.next(value, array);) {
        const QByteArrayView piece(array.type == 0 ? value.text : Text());
        encoding == Encoding::Plain ? bytes.append(QByteArrayView(QByteArray::fromBase64(piece.toByteArray())))
                                    : bytes.append(piece);
    }
    return bytes;
}

Record parseBinary(Text bytes)
{
    return BinaryParser(bytes).parse();
}

} // namespace keyarc::fbx
