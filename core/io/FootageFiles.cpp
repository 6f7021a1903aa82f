#include "core/io/FootageFiles.h"

#include <QDir>
#include <QRegularExpression>
#include <algorithm>
#include <map>

namespace keyarc {
namespace {

bool isPictureFile(const QFileInfo& file)
{
    return imageExtensions().contains(file.suffix(), Qt::CaseInsensitive);
}

/// The name with its numbers padded, so that it sorts by their values. QCollator cannot do that in the C locale.
QString countingOrderOf(const QString& name)
{
    static const QRegularExpression runs(R"((\d+)|\D+)");
    QString key;
    for (const auto& run : runs.globalMatch(name)) {
        key += run.hasCaptured(1) ? run.captured().rightJustified(20, '0') : run.captured().toCaseFolded();
    }
    return key;
}

std::vector<FootagePicture> picturesInFolder(const QDir& folder)
{
    std::multimap<QString, QString> sorted;
    for (const QFileInfo& file : folder.entryInfoList(QDir::Files, QDir::Name)) {
        isPictureFile(file) ? void(sorted.emplace(countingOrderOf(file.completeBaseName()), file.filePath())) : void();
    }
    std::vector<FootagePicture> pictures;
    pictures.reserve(sorted.size());
    for (const auto& entry : sorted) {
        pictures.push_back({entry.second, double(pictures.size())});
    }
    return pictures;
}

std::vector<FootagePicture> picturesInSequence(const QFileInfo& pattern)
{
    static const QRegularExpression hashes("^(.*?)#+([^#]*)$");
    const auto parts = hashes.match(pattern.fileName());
    const QRegularExpression numbered(
        QRegularExpression::anchoredPattern(QRegularExpression::escape(parts.captured(1)) + R"((\d{1,9}))"
                                            + QRegularExpression::escape(parts.captured(2))));
    std::vector<FootagePicture> pictures;
    for (const QString& name : parts.hasMatch() ? pattern.dir().entryList(QDir::Files) : QStringList()) {
        if (const auto match = numbered.match(name); match.hasMatch()) {
            pictures.push_back({pattern.dir().filePath(name), match.captured(1).toDouble()});
        }
    }
    std::ranges::stable_sort(pictures, {}, &FootagePicture::number);
    return pictures;
}

} // namespace

const QStringList& imageExtensions()
{
    static const QStringList all{"png", "svg", "jpg", "jpeg", "webp", "tga", "tif", "tiff"};
    return all;
}

std::vector<FootagePicture> picturesOf(const QString& link)
{
    const QFileInfo file(link);
    if (file.isDir()) {
        return picturesInFolder(link);
    }
    if (!isPictureFile(file)) {
        return {};
    }
    if (file.isFile()) {
        return {{link, 0}};
    }
    return picturesInSequence(file);
}

bool footageExists(const QString& link)
{
    return QFileInfo(link).isFile() || !picturesOf(link).empty();
}

QString sequenceOf(const QString& path)
{
    static const QRegularExpression lastNumber(R"(\d+(?=[^\d/#]*$))");
    const auto match = lastNumber.match(path);
    if (!match.hasMatch()) {
        return path;
    }
    const QString pattern =
        QString(path).replace(match.capturedStart(), match.capturedLength(), QString(match.capturedLength(), '#'));
    return picturesOf(pattern).size() > 1 ? pattern : path;
}

} // namespace keyarc
