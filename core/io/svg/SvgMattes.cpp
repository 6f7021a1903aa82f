#include "core/io/svg/SvgMattes.h"

#include "core/eval/art/Figures.h"

namespace keyarc::svg {

bool isPlainWhite(const ArtPart& part)
{
    const auto isWhite = [&](Property on, const BrushProperties& brush) {
        return !part.values.flag(on)
            || (part.values.vector(brush.color).isOnes(0) && !part.values.flag(brush.gradient));
    };
    return part.type == NodeType::Group
        ? std::ranges::all_of(part.children, isPlainWhite)
        : !part.image && isWhite(Property::Filled, fillBrush) && isWhite(Property::StrokeWidth, strokeBrush);
}

bool isPlainGroup(const ArtPart& part)
{
    return part.type == NodeType::Group && part.matte.empty() && part.values == PropertyValues(NodeType::Group);
}

void addMatte(ArtPart& part, ArtPart matte, MatteKind kind, const QString& noun)
{
    if (!part.matte.empty()) {
        ArtPart group{.name = "Group"};
        group.add(std::exchange(part, {}));
        part = std::move(group);
    }
    if (isPlainGroup(matte) && matte.children.size() == 1) {
        matte = ArtPart(std::move(matte.children.front()));
    }
    matte.name = noun;
    part.values.setNumber(Property::MatteKind, static_cast<int>(kind));
    part.matte.push_back(std::move(matte));
}

Box2 userBoundsOf(const ArtPart& part, const Setting& setting, bool stroked)
{
    Box2 box;
    if (!part.children.empty() && (stroked || !setting.toFile.linear().isDiagonal(1e-9))) {
        std::ranges::for_each(part.children,
                              [&](const ArtPart& child) { box.extend(userBoundsOf(child, setting, stroked)); });
    } else if (part.type == NodeType::Outline && !stroked) {
        box = boundsOf(transformed(figureOf({.type = part.type}, part.values), setting.toFile.inverse() * part.place));
    } else if (!part.bounds.isEmpty()) {
        const double margin = stroked ? part.values.number(Property::StrokeWidth) / 2 : 0;
        box = Box2(part.bounds.min().array() - margin, part.bounds.max().array() + margin)
                  .transformed(setting.toFile.inverse());
    }
    return box;
}

void confine(SvgReading& reading, ArtPart& part, const Box2& box, const Setting& setting)
{
    const Vec2 slack = 2e-3 * box.sizes();
    if (const Box2 own = userBoundsOf(part, setting, true);
        !own.isEmpty() && !Box2(box.min() - slack, box.max() + slack).contains(own)) {
        addMatte(part, clipRectangle(reading, box, setting), MatteKind::Alpha, "Clip");
    }
}

} // namespace keyarc::svg
