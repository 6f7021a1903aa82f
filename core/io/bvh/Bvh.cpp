#include "core/io/bvh/Bvh.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/curve/EulerArcs.h"
#include "core/io/Imported.h"
#include "core/io/PlainText.h"
#include "core/scene/FrameRate.h"

#include <numeric>

namespace keyarc {
namespace {

class Words {
public:
    explicit Words(const QByteArray& bytes)
        : m_text(plainTextOf(bytes))
    {
    }

    /// The next word; empty at the end of the file. A brace is a word even where it touches another.
    QByteArrayView next()
    {
        skipSpace(true);
        const qsizetype first = m_at;
        while (m_at < m_text.size() && !isSpace(current()) && !isBrace(current())) {
            ++m_at;
        }
        m_at += m_at == first && m_at < m_text.size() ? 1 : 0;
        return QByteArrayView(m_text).sliced(first, m_at - first);
    }

    /// The rest of the line, up to any brace: names may hold spaces.
    QByteArrayView name()
    {
        const qsizetype first = m_at;
        while (m_at < m_text.size() && !isBreak(current()) && !opensBlock()) {
            ++m_at;
        }
        return QByteArrayView(m_text).sliced(first, m_at - first).trimmed();
    }

    /// Skips a heading such as "Frame Time:", which may touch its value.
    void expectHeading(const char* heading)
    {
        skipSpace(true);
        const qsizetype colon = m_text.indexOf(':', m_at);
        if (colon < 0 || !is(m_text.sliced(m_at, colon - m_at).simplified(), heading)) {
            fail(QString("expected \"%1:\"").arg(heading));
        }
        m_at = colon + 1;
    }

    void expect(const char* wanted)
    {
        if (const QByteArrayView word = next(); !is(word, wanted)) {
            unexpected(word, QString("\"%1\"").arg(wanted));
        }
    }

    double number()
    {
        const QByteArrayView word = next();
        bool ok = false;
        const double value = word.toDouble(&ok);
        if (!ok || !(std::abs(value) <= limits::number)) {
            unexpected(word, word.contains(',') ? "a number with a point as its decimal mark" : "a number");
        }
        return value;
    }

    bool atEnd()
    {
        skipSpace(true);
        return m_at == m_text.size();
    }

    bool atLineEnd()
    {
        skipSpace(false);
        return m_at == m_text.size() || isBreak(current());
    }

    [[noreturn]] void unexpected(QByteArrayView word, const QString& wanted) const
    {
        fail(QString("expected %1 but found %2")
                 .arg(wanted, word.isEmpty() ? "the end of the file" : '"' + decodedName(word).left(40) + '"'));
    }

    [[noreturn]] void fail(const QString& cause) const
    {
        const QByteArrayView read = QByteArrayView(m_text).first(m_at);
        throw Error(QString("line %1: ").arg(std::max(read.count('\n'), read.count('\r')) + 1) + cause);
    }

    static bool is(QByteArrayView word, QByteArrayView wanted)
    {
        return word.compare(wanted, Qt::CaseInsensitive) == 0;
    }

private:
    static bool isBrace(char c) { return c == '{' || c == '}'; }
    static bool isBreak(char c) { return c == '\n' || c == '\r'; }
    static bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
    [[nodiscard]] char current() const { return m_text.at(m_at); }

    [[nodiscard]] bool opensBlock() const
    {
        return current() == '{'
            && (followsAscii(m_text, m_at) || m_text.mid(m_at + 1, 200).trimmed().toUpper().startsWith("OFFSET"));
    }

    void skipSpace(bool lines)
    {
        while (m_at < m_text.size() && isSpace(current()) && (lines || !isBreak(current()))) {
            ++m_at;
        }
    }

    QByteArray m_text;
    qsizetype m_at = 0;
};

struct Column {
    Address address;
    std::vector<double> values;
    KeyList::Times times; ///< Empty if there is a key on every row.
};

class Reader {
public:
    explicit Reader(const QByteArray& bytes)
        : m_words(bytes)
    {
    }

    Loaded read()
    {
        readHierarchy();
        nameNodes(m_document);
        readMotion();
        return {.document = m_document, .notes = m_decode.notes() + m_notes};
    }

private:
    void readHierarchy()
    {
        m_words.expect("HIERARCHY");
        NodeId open = noNode;
        for (QByteArrayView word = m_words.next(); open != noNode || !Words::is(word, "MOTION");
             word = m_words.next()) {
            if (Words::is(word, "ROOT") || (open != noNode && (Words::is(word, "JOINT") || Words::is(word, "End")))) {
                open = openJoint(open, Words::is(word, "End"));
            } else if (open == noNode) {
                m_words.unexpected(word, "ROOT or MOTION");
            } else if (Words::is(word, "OFFSET")) {
                Vec3 offset;
                std::ranges::generate(offset, [&] { return m_words.number(); });
                m_document.editNode(open).values.setRest(Affine(Eigen::Translation3d(offset)));
            } else if (Words::is(word, "CHANNELS")) {
                readChannels(open);
            } else if (Words::is(word, "}")) {
                open = m_document.node(open).parent;
            } else {
                m_words.unexpected(word, "JOINT, End Site, OFFSET, CHANNELS or }");
            }
        }
    }

    NodeId openJoint(NodeId parent, bool endSite)
    {
        if (std::ssize(m_document.nodes) == limits::nodes) {
            m_words.fail(QString("more joints than the limit of %1").arg(limits::nodes));
        }
        QString name = m_decode(m_words.name());
        if (endSite || name.isEmpty()) {
            name = endSite ? m_document.node(parent).name.left(200) + " end" : "Joint";
        }
        m_words.expect("{");
        return m_document.nodes.emplace_back(Node{m_document.nextId(), {}, name, NodeType::Joint, parent})->id;
    }

    void readChannels(NodeId joint)
    {
        static const QStringList names{"xposition", "yposition", "zposition", "xrotation", "yrotation",
                                       "zrotation", "xscale",    "yscale",    "zscale"};
        static constexpr std::array kinds{Property::Position, Property::Rotation, Property::Scale};
        const double count = m_words.number();
        if (count < 0 || count > 9 || count != std::round(count)) {
            m_words.fail("a joint has 0 to 9 channels");
        }
        QString order;
        for (int read = 0; read < count; ++read) {
            const QByteArrayView word = m_words.next();
            const int channel = static_cast<int>(names.indexOf(QString::fromLatin1(word).toLower()));
            const Address address{joint, kinds[std::max(channel, 0) / 3], channel % 3};
            if (channel < 0 || !m_columnOf.try_emplace(address, m_columns.size()).second) {
                m_words.unexpected(word, "a channel, such as Xposition or Zrotation, that the joint does not yet have");
            }
            m_columns.push_back({address});
            // The channel listed first is the outermost rotation, so it is applied last.
            order.prepend(address.property == Property::Rotation ? names[channel].left(1) : QString());
        }
        for (const QChar axis : QString("xyz")) {
            order.append(order.contains(axis) ? QString() : axis);
        }
        m_document.editNode(joint).values.setNumber(Property::RotationMode,
                                                    infoOf(Property::RotationMode).choices.indexOf(order));
    }

    int readRows()
    {
        m_words.expectHeading("Frames");
        const double rows = m_words.number();
        if (rows < 0 || rows > limits::keysPerChannel || rows != std::round(rows)) {
            m_words.fail(QString("the number of frames must be whole and at most %1").arg(limits::keysPerChannel));
        }
        m_words.expectHeading("Frame Time");
        m_document.fps = rateOfFrameTime(m_words.number());
        if (!(m_document.fps >= limits::lowestRate && m_document.fps <= limits::highestRate)) {
            m_words.fail("the frame time is not a usable number of seconds");
        }
        if (m_columns.empty() && m_words.atEnd()) {
            return static_cast<int>(rows);
        }
        // Some exporters count the rows from 0, and some leave out the first.
        const auto stated = static_cast<int>(rows);
        int found = 0;
        while (!m_words.atEnd()) {
            if (found > stated) {
                m_words.fail(QString("the motion goes on after its %1 frames").arg(stated));
            }
            readRow(++found);
        }
        if (found < stated - 1) {
            m_words.fail(QString("the file ends after %1 of its %2 frames").arg(found).arg(stated));
        }
        if (found != stated) {
            m_notes << QString("it says that it has %1, but has %2; every row is read")
                           .arg(counted(stated, "frame"), counted(found, "row"));
        }
        return found;
    }

    void readRow(int row)
    {
        std::size_t read = 0;
        for (; read < m_columns.size() && !m_words.atLineEnd(); ++read) {
            m_columns[read].values.push_back(m_words.number());
        }
        if (read < m_columns.size() || !m_words.atLineEnd()) {
            m_words.fail(QString("frame %1 has too %2 values for %3 channels")
                             .arg(row)
                             .arg(read < m_columns.size() ? "few" : "many")
                             .arg(m_columns.size()));
        }
    }

    /// Motion capture wraps its angles, and near gimbal lock they jump. This keeps each row's pose, but makes the joint
    /// take the shortest arc from each row to the next.
    void unwrap(const Node& joint, int rows)
    {
        std::vector<Column*> angles;
        for (int axis = 0; axis < 3; ++axis) {
            if (const auto column = m_columnOf.find({joint.id, Property::Rotation, axis}); column != m_columnOf.end()) {
                angles.push_back(&m_columns[column->second]);
            }
        }
        if (angles.size() < 3) {
            for (Column* column : angles) {
                for (int row = 1; row < rows; ++row) {
                    column->values[row] += 360 * std::round((column->values[row - 1] - column->values[row]) / 360);
                }
            }
            return;
        }
        std::vector<EulerKey> keys(rows);
        for (int row = 0; row < rows; ++row) {
            keys[row] = {double(row), {angles[0]->values[row], angles[1]->values[row], angles[2]->values[row]}};
        }
        keys = alongShortestArcs(keys, joint.values.angleOrder());
        if (std::ssize(keys) > limits::keysPerChannel) {
            throw Error(QString("\"%1\" would take more than the limit of %2 keys")
                            .arg(joint.name)
                            .arg(limits::keysPerChannel));
        }
        std::vector<double> frames(keys.size());
        std::ranges::transform(keys, frames.begin(), &EulerKey::frame);
        const KeyList::Times times = std::ssize(keys) > rows ? KeyList::shareTimes(frames) : KeyList::Times();
        for (int axis = 0; axis < 3; ++axis) {
            angles[axis]->times = times;
            angles[axis]->values.resize(keys.size());
            std::ranges::transform(keys, angles[axis]->values.begin(),
                                   [&](const EulerKey& key) { return key.degrees[axis]; });
        }
    }

    void readMotion()
    {
        const int rows = readRows();
        Clip& clip = m_document.clips.front().edit();
        clip = {.name = "Take", .start = 0, .end = std::max(rows - 1.0, 0.0)};
        if (rows == 0 || m_columns.empty()) {
            return;
        }
        for (const Shared<Node>& joint : m_document.nodes) {
            unwrap(*joint, rows);
        }
        std::vector<double> frames(rows);
        std::iota(frames.begin(), frames.end(), 0.0);
        const KeyList::Times times = KeyList::shareTimes(frames);
        const KeyShape linear{Interpolation::Linear};
        for (Column& column : m_columns) {
            if (column.address.property == Property::Position) {
                const double offset = m_document.node(column.address.owner).values.rest()(column.address.index, 3);
                std::ranges::for_each(column.values, [&](double& value) { value -= offset; });
            }
            clip.channels[{column.address}] = {
                {KeyList(CurveKind::Scalar, column.times.empty() ? times : column.times, column.values, {&linear, 1})}};
        }
    }

    Words m_words;
    NameDecoder m_decode;
    Document m_document;
    QStringList m_notes;
    std::vector<Column> m_columns;
    std::map<Address, std::size_t> m_columnOf;
};

} // namespace

Loaded readBvh(const QByteArray& bytes)
{
    return Reader(bytes).read();
}

} // namespace keyarc
