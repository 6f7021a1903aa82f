#include "core/io/scene/SceneParts.h"

#include <QDir>

namespace keyarc::json {
namespace {

std::string relativeTo(const QString& folder, const QString& path)
{
    return (folder.isEmpty() ? path : QDir(QDir(folder).canonicalPath()).relativeFilePath(path)).toStdString();
}

QString absoluteFrom(const QString& folder, const Field& path)
{
    return QDir::cleanPath(QDir(QDir(folder).canonicalPath()).absoluteFilePath(path.text()));
}

Json writeGlyph(const Lettering::Glyph& glyph)
{
    Json contours = Json::array();
    for (const Subpath& subpath : glyph.figure) {
        std::vector<double> all;
        for (const auto& [point, in, out] : subpath.knots) {
            all.insert(all.end(), {point.x(), point.y(), in.x(), in.y(), out.x(), out.y()});
        }
        contours.push_back(packed(all));
    }
    return {{"character", glyph.character},
            {"line", glyph.line},
            {"x", number(glyph.x)},
            {"advance", number(glyph.advance)},
            {"contours", contours}};
}

Lettering readLettering(const Field& field)
{
    Lettering lettering{field.required("text").text(), field.required("font").text()};
    std::size_t knots = 0;
    field.each("glyphs", [&](const Field& one) {
        Lettering::Glyph& glyph = lettering.glyphs.emplace_back(
            Lettering::Glyph{{},
                             one.required("x").number(),
                             one.required("advance").number(),
                             one.required("line").integer(0, limits::textLength),
                             one.required("character").integer(0, int(lettering.text.size()) - 1)});
        const Field contours = one.required("contours");
        for (int index = 0; index < contours.size(); ++index) {
            const std::vector<double> all = contours.at(index).numbers(6);
            Subpath& subpath = glyph.figure.emplace_back(Subpath{.closed = true});
            for (std::size_t at = 0; at < all.size(); at += 6) {
                subpath.knots.push_back({Vec2(&all[at]), Vec2(&all[at + 2]), Vec2(&all[at + 4])});
            }
        }
        if (knots += knotCount(glyph.figure); knots > limits::artPoints) {
            field.fail(QString("its letters have more points than the limit of %1").arg(limits::artPoints));
        }
    });
    field.warnOfUnread();
    return lettering;
}

int listLength(const Field& node, Property list, int most)
{
    const QString& name = infoOf(list).name;
    const auto group = node.find(name.section('.', 0, 0).toStdString());
    const std::string member = name.section('.', 1).toStdString();
    const auto field = group ? group->find(member) : std::nullopt;
    const auto length = field ? std::ssize(field->numbers()) : 0;
    if (field && length > most) {
        field->fail(QString("%1 are more than the limit of %2").arg(length).arg(most));
    }
    return static_cast<int>(length);
}

} // namespace

void writeArt(const Writing& writing, const Node& node, Json& object)
{
    if (node.lettering) {
        Json glyphs = Json::array();
        std::ranges::transform(node.lettering->glyphs, std::back_inserter(glyphs), writeGlyph);
        object["lettering"] = {{"text", node.lettering->text.toStdString()},
                               {"font", node.lettering->font.toStdString()},
                               {"glyphs", glyphs}};
    }
    if (const auto& files = writing.document.artFiles; node.art && files.contains(node.art->file)) {
        object["art"] = {{"file", std::distance(files.begin(), files.find(node.art->file))},
                         {"part", node.art->part.toStdString()},
                         {"toFile", numbers({node.art->toFile.data(), 6})}};
    }
}

void readArt(const Reading& reading, const Field& field, Node& node)
{
    if (node.type == NodeType::Text) {
        node.lettering = std::make_shared<Lettering>(readLettering(field.required("lettering")));
    }
    if (const auto art = field.find("art")) {
        node.art = {referenced(reading.artFiles, art->required("file")), art->required("part").text(),
                    Eigen::Matrix<double, 2, 3>(art->required("toFile").exactly(6).data())};
        art->warnOfUnread();
    }
    for (const BrushProperties& brush : shapeBrushes) {
        const int stops = listLength(field, brush.stops[0], limits::gradientStops);
        std::ranges::for_each(brush.stops, [&](Property list) { node.values.resize(list, stops); });
    }
    node.values.resize(Property::MoreDashes, listLength(field, Property::MoreDashes, limits::dashLengths));
}

Json writeArtFile(const Writing& writing, const QString& path, const QStringList& parts)
{
    return {{"source", relativeTo(writing.folder, path)}, {"parts", writeTexts(parts)}};
}

void readArtFile(Reading& reading, const Field& field)
{
    const QString& path = reading.artFiles.emplace_back(absoluteFrom(reading.folder, field.required("source")));
    reading.document.artFiles[path] = readTexts(field, "parts");
}

} // namespace keyarc::json
