#include "core/io/obj/ObjLibrary.h"

#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/io/obj/Mtl.h"
#include "core/pictures/PictureBytes.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace keyarc {
namespace {

/// A material's name runs to the end of its line.
QString mtlName(QString name)
{
    static const QRegularExpression unsafe(R"([\\\p{Cc}\p{Zl}\p{Zp}])");
    name = name.replace(unsafe, "_").trimmed();
    return name.isEmpty() ? "Material" : name;
}

void addMtlNumber(QByteArray& text, const char* keyword, double number)
{
    addObjLine(text, keyword, Eigen::Matrix<double, 1, 1>(number));
}

/// The material's numeric statements, including those kept from an imported .mtl that Keyarc does not draw.
QByteArray mtlNumbersOf(const Look& look, const Material* material)
{
    QByteArray text;
    addObjLine(text, "Kd", look.color.unaryExpr(&srgbToLinear));
    // Readers take an opacity of 0 for a mistake.
    addMtlNumber(text, "d", std::max(look.alpha * look.opacity, 1e-6));
    addMtlNumber(text, "Ns", highestMtlExponent * std::pow(1 - look.roughness, 2));
    addMtlNumber(text, "Pr", look.roughness);
    addMtlNumber(text, "Pm", look.shading == ShadingModel::MetalRough ? look.metallic : 0);
    if (!look.emission.isZero(0)) {
        addObjLine(text, "Ke", look.emission);
    }
    QJsonObject kept;
    if (material && material->passthrough.contains(keptMtlKey)) {
        kept = QJsonDocument::fromJson(material->passthrough.at(keptMtlKey).json).object();
    }
    static const QRegularExpression black(R"(\A[0 ]*\z)");
    if (look.roughness < 1 && black.match(kept.value("Ks").toString()).hasMatch()) {
        kept["Ks"] = "0.5 0.5 0.5";
        kept["illum"] = "2";
    }
    static const QRegularExpression statement(R"(\A[A-Za-z]+ [-+.e0-9 ]+\z)");
    for (const QString& keyword : kept.keys()) {
        const QString line = keyword + ' ' + kept.value(keyword).toString();
        text += statement.match(line).hasMatch() ? line.toLatin1() + '\n' : QByteArray();
    }
    return text;
}

/// In an .mtl V runs up, and a map cannot be rotated.
QByteArray mtlOptionsOf(const PlacedMap& map)
{
    const bool turned = !map.transform.linear().isDiagonal(1e-6);
    const Vec2 scale = turned ? Vec2(map.transform.linear().colwise().norm()) : Vec2(map.transform.linear().diagonal());
    const Vec2 offset(map.transform.translation().x(), 1 - scale.y() - map.transform.translation().y());
    QByteArray text;
    if (!scale.isOnes(1e-7)) {
        addObjLine(text, "-s", Vec3(scale.x(), scale.y(), 1));
    }
    if (!offset.isZero(1e-7)) {
        addObjLine(text, "-o", Vec3(offset.x(), offset.y(), 0));
    }
    return text.replace('\n', ' ') + (map.wrapU == Wrap::Clamp && map.wrapV == Wrap::Clamp ? "-clamp on " : "");
}

} // namespace

QString objWord(QString name)
{
    static const QRegularExpression unsafe(R"([\s#\\\p{Cc}\p{Z}])");
    return name.replace(unsafe, "_");
}

void addObjLine(QByteArray& text, const char* keyword, const Eigen::Ref<const Eigen::VectorXd>& numbers)
{
    text += keyword;
    std::ranges::for_each(numbers, [&](double number) { text += ' ' + formatNumber(number, 7).toLatin1(); });
    text += '\n';
}

ObjLibrary::ObjLibrary(const Writable& source, QStringList& lost)
    : m_source(source)
    , m_document(source.takes.front().document())
    , m_lost(lost)
{
    for (const Shared<Material>& material : m_document.materials) {
        m_reserved.insert(mtlName(material->title()));
    }
}

QString ObjLibrary::add(const Look& look, const Node& node, int uvSet)
{
    const Material* material = m_document.findMaterial(look.material);
    const QByteArray statements = mtlNumbersOf(look, material) + mapsOf(look, uvSet);
    const auto [entry, added] = m_materials.try_emplace({look.material, statements});
    if (added) {
        const QString wanted = mtlName(material ? material->title() : node.name);
        const bool free = material && !m_names.contains(wanted);
        entry->second = free ? wanted : uniqueName(wanted, m_reserved);
        m_names.insert(entry->second);
        m_reserved.insert(entry->second);
        m_text += (m_text.isEmpty() ? "newmtl " : "\nnewmtl ") + entry->second.toUtf8() + '\n' + statements;
    }
    return entry->second;
}

QString ObjLibrary::finish()
{
    return m_source.beside.add(objWord(m_source.baseName), "mtl", m_text);
}

QByteArray ObjLibrary::mapsOf(const Look& look, int uvSet)
{
    QByteArray text;
    const auto addMap = [&](const QByteArray& opening, MapSlot slot) {
        const PlacedMap& map = look.map(slot);
        const QString file = map.image && map.uvSet == uvSet ? fileOf(map) : QString();
        text += file.isEmpty() ? QByteArray() : opening + ' ' + mtlOptionsOf(map) + file.toUtf8() + '\n';
        return file;
    };
    const QString base = addMap("map_Kd", MapSlot::BaseColor);
    if (look.alphaMode != AlphaMode::Opaque && look.map(MapSlot::Opacity).image) {
        addMap("map_d", MapSlot::Opacity);
    } else if (look.alphaMode != AlphaMode::Opaque && !base.isEmpty()
               && hasAlpha(*look.map(MapSlot::BaseColor).image, base)) {
        addMap("map_d", MapSlot::BaseColor);
    }
    // With an emission map, readers take a black Ke for white.
    if (!look.emission.isZero(0)) {
        addMap("map_Ke", MapSlot::Emission);
    }
    // More programs take a normal map under this keyword than under "norm".
    addMap("map_Bump -bm " + formatNumber(look.normalScale, 7).toLatin1(), MapSlot::Normal);
    if (look.shading == ShadingModel::MetalRough) {
        addMap("map_Pr -imfchan g", MapSlot::MetalRough);
    }
    if (look.shading == ShadingModel::MetalRough && look.metallic > 0) {
        addMap("map_Pm -imfchan b", MapSlot::MetalRough);
    }
    return text;
}

const QString& ObjLibrary::fileOf(const PlacedMap& map)
{
    const Image& image = *map.image;
    const auto [entry, added] = m_files.try_emplace({&image, map.upright});
    if (!added) {
        return entry->second;
    }
    // An .mtl may name any kind of file, so a picture that Keyarc cannot convert is written unchanged.
    const QString unshown = image.link.isEmpty() ? unshownFormatOf(image.bytes).toLower() : QString();
    const auto file = unshown.isEmpty() ? portableImage({&image, nullptr, map.upright}, m_source, m_lost)
                                        : PortableImage{image.bytes, unshown};
    if (file && file->link.isEmpty()) {
        const QString stem = objWord(m_source.baseName) + "-texture-" + QString::number(++m_pictureCount);
        entry->second = m_source.beside.add(stem, file->extension, file->bytes);
    } else if (file) {
        entry->second = file->link;
    }
    return entry->second;
}

bool ObjLibrary::hasAlpha(const Image& image, const QString& file)
{
    if (!m_alphas.contains(file)) {
        const QByteArray& bytes = image.link.isEmpty() ? m_source.beside.files().at(file) : image.bytes;
        const auto raster = portableExtensionOf(bytes) == "png" ? rasterOf(bytes) : std::nullopt;
        m_alphas[file] = raster ? raster->hasAlpha : portableExtensionOf(bytes) != "jpeg";
    }
    return m_alphas.value(file);
}

} // namespace keyarc
