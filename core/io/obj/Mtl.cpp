#include "core/io/obj/Mtl.h"

#include "core/base/Limits.h"
#include "core/io/Imported.h"
#include "core/pictures/PictureBytes.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <ranges>

namespace keyarc {
namespace {

using SharedPicture = std::shared_ptr<const Image>;

constexpr double plainMtlGrey = 0.6; // In linear light.

/// Removes up to `most` numbers from the start of `text`, and returns them.
std::vector<double> takeNumbers(QByteArrayView& text, std::size_t most)
{
    std::vector<double> numbers;
    while (numbers.size() < most) {
        const qsizetype end = text.contains(' ') ? text.indexOf(' ') : text.size();
        bool ok = false;
        const double number = text.first(end).toDouble(&ok);
        if (!ok || !(std::abs(number) <= limits::number)) {
            break;
        }
        numbers.push_back(number);
        text = text.sliced(end).trimmed();
    }
    return numbers;
}

QByteArrayView takeWord(QByteArrayView& text)
{
    const QByteArrayView word = text.first(text.contains(' ') ? text.indexOf(' ') : text.size());
    text = text.sliced(word.size()).trimmed();
    return word;
}

bool isMtlMap(const QByteArray& keyword)
{
    return keyword.startsWith("map_") || QByteArrayList{"bump", "norm", "disp", "refl", "decal"}.contains(keyword);
}

/// What follows a keyword such as map_Kd. V runs up.
struct MtlMap {
    QByteArray file;
    Vec2 offset = Vec2::Zero();
    Vec2 scale = Vec2::Ones();
    bool clamped = false;
    double bumpStrength = 1;
    QStringList unreadOptions;
};

MtlMap parseMtlMap(QByteArrayView text)
{
    // These only tune the filtering, or choose the channel that Keyarc takes anyway.
    static const QByteArrayList hints{"-blendu",     "-blendv",  "-boost",  "-cc",
                                      "-colorspace", "-imfchan", "-texres", "-type"};
    MtlMap map;
    while (text.startsWith('-')) {
        QByteArrayView rest = text;
        const QByteArray option = takeWord(rest).toByteArray().toLower();
        if (option == "-s" || option == "-o") {
            const std::vector<double> numbers = takeNumbers(rest, 3);
            std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), 2),
                        (option == "-s" ? map.scale : map.offset).begin());
        } else if (option == "-bm") {
            std::ranges::copy(takeNumbers(rest, 1), &map.bumpStrength);
        } else if (option == "-clamp") {
            map.clamped = takeWord(rest).compare("on", Qt::CaseInsensitive) == 0;
        } else if (option == "-mm" || option == "-t") {
            const std::vector<double> numbers = takeNumbers(rest, option == "-t" ? 3 : 2);
            const std::vector<double> idle{0, option == "-t" ? 0.0 : 1.0, 0};
            if (!std::equal(numbers.begin(), numbers.end(), idle.begin())) {
                map.unreadOptions << option;
            }
        } else if (hints.contains(option)) {
            takeWord(rest);
        } else {
            break;
        }
        text = rest;
    }
    map.file = text.toByteArray();
    return map;
}

/// Removes the statements of one entry as it reads them, so those that are left are the unread ones.
class MtlReader {
public:
    MtlReader(MtlEntry entry, NamedFiles& files, NameDecoder& decode, QStringList& unread)
        : m_entry(std::move(entry))
        , m_files(files)
        , m_decode(decode)
        , m_unread(unread)
    {
    }

    Material read(bool mapped)
    {
        keepUndrawn();
        readFinish();
        if (mapped) {
            readMaps();
        } else if (std::erase_if(m_entry.statements, [](const auto& one) { return isMtlMap(one.first); }) > 0) {
            m_unread << "the maps of %1 are left out, since no face that takes them has UVs";
        }
        readColors();
        readOpacity();
        for (const QByteArray& keyword : m_entry.statements | std::views::keys) {
            m_unread << QString("the %1 of %2 is not read").arg(spelled(keyword), "%1");
        }
        return std::move(m_material);
    }

private:
    /// As the format's documents spell it: "map_Ks".
    static QString spelled(const QByteArray& keyword)
    {
        static const QRegularExpression unsafe("[^\\w]");
        QString text = QString::fromLatin1(keyword.left(40)).remove(unsafe);
        if (text.size() == 2 || (text.startsWith("map_") && text.size() == 6)) {
            text[text.size() - 2] = text[text.size() - 2].toUpper();
        }
        return text;
    }

    [[nodiscard]] bool has(const QByteArray& keyword) const { return m_entry.statements.contains(keyword); }

    /// Empty, and left unread, unless the statement is all numbers.
    std::vector<double> numbers(const QByteArray& keyword)
    {
        const auto found = m_entry.statements.find(keyword);
        if (found == m_entry.statements.end()) {
            return {};
        }
        QByteArrayView text = found->second;
        std::vector<double> all = takeNumbers(text, 4);
        if (!text.isEmpty() && !text.startsWith('#')) {
            return {};
        }
        m_entry.statements.erase(found);
        return all;
    }

    double number(const QByteArray& keyword, double usual)
    {
        const std::vector<double> all = numbers(keyword);
        return all.empty() ? usual : all.front();
    }

    /// A single number means a grey. Black with a map is read as white, since exporters write it where the map gives
    /// the colour.
    Vec3 color(const QByteArray& keyword, MapSlot slot, double usual)
    {
        const std::vector<double> all = numbers(keyword);
        const Vec3 given = all.size() >= 3 ? Vec3(all.data()) : Vec3::Constant(all.empty() ? usual : all.front());
        const bool replaced = m_material.map(slot).image && (all.empty() || given.isZero(0));
        return replaced ? Vec3::Ones() : Vec3(given.cwiseMax(0));
    }

    void keepUndrawn()
    {
        QJsonObject kept;
        for (const QByteArray keyword :
             {"Ka", "Ks", "Tf", "Ni", "illum", "sharpness", "Ps", "Pc", "Pcr", "aniso", "anisor"}) {
            const std::vector<double> all = numbers(keyword.toLower());
            QStringList words;
            std::ranges::for_each(all, [&](double value) { words << QString::number(value, 'g', 7); });
            if (!all.empty()) {
                kept[QString(keyword)] = words.join(' ');
                m_matte = m_matte || (keyword == "Ks" && std::ranges::max(all) <= 0);
            }
        }
        if (!kept.isEmpty()) {
            m_material.passthrough[keptMtlKey] = {QJsonDocument(kept).toJson(QJsonDocument::Compact)};
        }
    }

    void readFinish()
    {
        const double gloss = std::sqrt(std::clamp(number("ns", 0) / highestMtlExponent, 0.0, 1.0));
        const bool roughnessMap = has("map_pr") && !has("pr");
        m_material.values.setNumber(Property::Roughness,
                                    std::clamp(number("pr", m_matte || roughnessMap ? 1 : 1 - gloss), 0.0, 1.0));
        m_material.values.setNumber(Property::Metallic, std::clamp(number("pm", packsMetal() ? 1 : 0), 0.0, 1.0));
    }

    void readColors()
    {
        PropertyValues& values = m_material.values;
        const Vec3 diffuse = color("kd", MapSlot::BaseColor, plainMtlGrey);
        values.setVector(Property::BaseColor, diffuse.cwiseMin(1).unaryExpr(&linearToSrgb));
        const Vec3 glow = color("ke", MapSlot::Emission, 0);
        const double strength = std::max(glow.maxCoeff(), 1.0);
        values.setVector(Property::Emission, (glow / strength).unaryExpr(&linearToSrgb));
        values.setNumber(Property::EmissionStrength, strength);
    }

    void readOpacity()
    {
        // Some exporters write an opacity of 0 for what is opaque.
        const double opacity = number("d", 1 - number("tr", 0));
        if (opacity > 0 && opacity < 1) {
            m_material.values.setNumber(Property::BaseAlpha, opacity);
            m_alphaMode = AlphaMode::Blend;
        }
        m_material.values.setNumber(Property::Transparency, static_cast<int>(m_alphaMode));
    }

    [[nodiscard]] MtlMap mapAt(const QByteArray& keyword) const
    {
        return has(keyword) ? parseMtlMap(m_entry.statements.at(keyword)) : MtlMap();
    }

    [[nodiscard]] bool packsMetal() const { return has("map_pm") && mapAt("map_pm").file == mapAt("map_pr").file; }

    /// Null if there is none, or its picture is missing.
    const Image* readMap(const QByteArray& keyword, MapSlot slot,
                         const std::function<bool(const SharedPicture&)>& fits = {})
    {
        const MtlMap map = mapAt(keyword);
        m_entry.statements.erase(keyword);
        const auto image = map.file.isEmpty() ? nullptr : m_files.picture(m_decode(map.file), m_entry.folder);
        if (!image || (fits && !fits(image))) {
            return nullptr;
        }
        const Wrap wrap = map.clamped ? Wrap::Clamp : Wrap::Repeat;
        m_material.map(slot) = {image, 0, wrap, wrap};
        // Keyarc's V runs down.
        m_material.setUvTransform(slot, {map.offset.x(), 1 - map.scale.y() - map.offset.y()}, map.scale);
        if (slot == MapSlot::Normal) {
            m_material.values.setNumber(Property::NormalScale, map.bumpStrength);
        }
        for (const QString& option : map.unreadOptions) {
            m_unread << "the option " + option + " in the maps of %1 is not read";
        }
        return image.get();
    }

    void readMaps()
    {
        // 3ds Max repeats the diffuse map as the ambient one.
        if (mapAt("map_ka").file == mapAt("map_kd").file) {
            m_entry.statements.erase("map_ka");
        }
        const Image* base = readMap("map_kd", MapSlot::BaseColor);
        readMap("map_ke", MapSlot::Emission);
        readMap("map_d", MapSlot::Opacity, [&](const SharedPicture& image) {
            m_alphaMode = alphaModeFor(*image, base);
            return image.get() != base;
        });
        // Metalness and roughness share one map, so a roughness map alone would vary the metalness too.
        if (packsMetal()) {
            m_entry.statements.erase("map_pm");
            readMap("map_pr", MapSlot::MetalRough);
        } else if (!m_material.values.flag(Property::Metallic)) {
            readMap("map_pr", MapSlot::MetalRough);
        }
        readNormalMap();
    }

    /// Blender and others write a normal map as a bump map, which by the format is a map of heights.
    void readNormalMap()
    {
        const auto holdsNormals = [&](const SharedPicture& image) {
            const auto raster = rasterOf(image->bytes);
            const bool heights = raster && !isNormalMap(*raster);
            if (heights) {
                m_unread << "the bump map of %1 is not read, since it holds heights and not normals";
            }
            return !heights;
        };
        QByteArrayList files;
        for (const QByteArray keyword : {"norm", "map_kn", "map_bump", "bump"}) {
            if (const QByteArray file = mapAt(keyword).file; files.contains(file)) {
                m_entry.statements.erase(keyword);
            } else if (!m_material.map(MapSlot::Normal).image) {
                files << file;
                keyword.endsWith("bump") ? readMap(keyword, MapSlot::Normal, holdsNormals)
                                         : readMap(keyword, MapSlot::Normal);
            }
        }
    }

    MtlEntry m_entry;
    NamedFiles& m_files;
    NameDecoder& m_decode;
    QStringList& m_unread;
    Material m_material;
    AlphaMode m_alphaMode = AlphaMode::Opaque;
    bool m_matte = false; ///< Its specular colour is black.
};

} // namespace

std::vector<MtlEntry> parseMtl(const QByteArray& bytes, const QString& folder)
{
    std::vector<MtlEntry> entries;
    for (const QByteArray& line : plainTextOf(bytes).replace('\r', '\n').replace('\t', ' ').split('\n')) {
        QByteArrayView rest = QByteArrayView(line).trimmed();
        const QByteArray keyword = takeWord(rest).toByteArray().toLower();
        if (keyword == "newmtl") {
            entries.push_back({rest.toByteArray(), {}, folder});
        } else if (!entries.empty() && !rest.isEmpty() && !keyword.startsWith('#')) {
            entries.back().statements[keyword] = rest.toByteArray();
        }
    }
    return entries;
}

QByteArrayList picturesNamedBy(const MtlEntry& entry)
{
    QByteArrayList names;
    for (const auto& [keyword, text] : entry.statements) {
        if (isMtlMap(keyword)) {
            names << parseMtlMap(text).file;
        }
    }
    return names;
}

Material materialOf(const MtlEntry& entry, bool mapped, NamedFiles& files, NameDecoder& decode, QStringList& unread)
{
    return MtlReader(entry, files, decode, unread).read(mapped);
}

} // namespace keyarc
