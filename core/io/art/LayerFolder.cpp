#include "core/base/Error.h"
#include "core/base/Parallel.h"
#include "core/io/art/ArtParts.h"
#include "core/io/art/LayeredArt.h"

#include <QCollator>
#include <QDir>
#include <QRegularExpression>
#include <QtEndian>

namespace keyarc {
namespace {

/// Photoshop's export numbers its files from the top down, as in "hero_0003_Arm".
const QRegularExpression photoshopNumber(R"(^.*?_(?:\d{4}s_)*\d{4}_(?=.))");

/// From the bottom up. Links are not followed, since they may lead out of the folder.
QFileInfoList layerEntriesOf(const QString& folder)
{
    QFileInfoList entries =
        QDir(folder).entryInfoList({"*.png"}, QDir::Files | QDir::AllDirs | QDir::NoDotAndDotDot | QDir::NoSymLinks);
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::ranges::sort(entries,
                      [&](const QFileInfo& a, const QFileInfo& b) { return order(a.fileName(), b.fileName()); });
    if (std::ranges::all_of(entries,
                            [](const QFileInfo& entry) { return entry.fileName().contains(photoshopNumber); })) {
        std::ranges::reverse(entries);
    }
    return entries;
}

/// Pictures of different sizes share their centre, which is file space's origin.
ArtPart groupOfFolder(const QString& folder, int depth, ArtBudget& budget, Box2& page)
{
    const QFileInfoList entries = layerEntriesOf(folder);
    std::vector<ArtPart> parts(entries.size());
    for (int index = 0; const QFileInfo& entry : entries) {
        budget.addPart(depth);
        if (QFile file(entry.filePath()); entry.isDir()) {
            parts[index] = groupOfFolder(entry.filePath(), depth + 1, budget, page);
        } else if (const QByteArray head = file.open(QIODevice::ReadOnly) ? file.read(24) : QByteArray();
                   head.size() == 24 && head.startsWith("\x89PNG")) {
            const auto width = qFromBigEndian<quint32>(head.constData() + 16);
            const auto height = qFromBigEndian<quint32>(head.constData() + 20);
            budget.addPixels(width, height);
            page.extend(Vec2(width, height) / 2).extend(Vec2(width, height) / -2);
        }
        ++index;
    }
    inParallel(entries.size(), 1, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t index = first; index < end; ++index) {
            if (const QFileInfo& entry = entries[index]; !entry.isDir()) {
                const auto raster = rasterOf(readBytes(entry.filePath()));
                if (!raster) {
                    throw Error(entry.fileName() + " is damaged, too large, or not a PNG");
                }
                parts[index] = layerPart(entry.completeBaseName().remove(photoshopNumber), *raster,
                                         Vec2(-raster->width, raster->height) / 2);
            }
        }
    });
    ArtPart group{.name = QDir(folder).dirName(), .named = true};
    for (int index = 0; ArtPart& part : parts) {
        entries[index++].isDir() && part.children.empty() ? void() : group.add(std::move(part));
    }
    return group;
}

} // namespace

Loaded readLayerFolder(const QString& path)
{
    ArtBudget budget;
    Box2 page;
    const ArtPart root = groupOfFolder(path, 0, budget, page);
    if (root.children.empty()) {
        throw Error("the folder has no PNG files");
    }
    return {sceneOfArt(root, page)};
}

bool holdsLayers(const QString& folder)
{
    const QFileInfoList entries = layerEntriesOf(folder);
    return std::ranges::any_of(entries | std::views::take(4), [](const QFileInfo& entry) {
        if (entry.isDir()) {
            return !QDir(entry.filePath()).entryList({"*.png"}, QDir::Files).isEmpty();
        }
        QFile file(entry.filePath());
        const auto raster = file.open(QIODevice::ReadOnly) ? rasterOf(file.read(std::int64_t{1} << 28)) : std::nullopt;
        return raster && raster->hasAlpha;
    });
}

} // namespace keyarc
