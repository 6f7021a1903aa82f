#include "core/io/scene/SceneParts.h"

#include <ranges>

namespace keyarc::json {
namespace {

// In the order of their enumerations.
const QStringList interpolations{"spline", "linear", "step", "hermite", "ease"};
const QStringList tangents{"auto", "catmull-rom", "tcb", "free", "flat", "linear", "contact"};
const QStringList easeShapes{"sine", "cubic", "back", "elastic", "bounce"};
const QStringList easeEnds{"in", "out", "in-out"};
const QStringList extrapolations{"constant", "linear", "cycle", "cycle-offset", "oscillate"};

/// The first of each enumeration is its default, and is left out.
template <class Choice>
void writeChoice(Printer& printer, const char* name, const QStringList& names, Choice choice)
{
    if (choice != Choice{}) {
        printer.add(name, names[static_cast<int>(choice)].toStdString());
    }
}

template <class Choice>
void readChoice(const Field& object, const char* name, const QStringList& names, Choice& choice)
{
    if (const auto field = object.find(name)) {
        choice = static_cast<Choice>(field->choice(names));
    }
}

Json writeEasing(const Easing& easing)
{
    Json object{{"shape", easeShapes[static_cast<int>(easing.shape)].toStdString()},
                {"ends", easeEnds[static_cast<int>(easing.ends)].toStdString()}};
    if (easing.amount != 1) {
        object["amount"] = number(easing.amount);
    }
    if (easing.wobbles != Easing::usualWobbles) {
        object["wobbles"] = number(easing.wobbles);
    }
    if (!easing.isWhole()) {
        object["part"] = numbers(easing.part);
        object["swing"] = numbers({easing.swing.data(), 3});
    }
    return object;
}

Easing readEasing(const Field& field)
{
    Easing easing;
    readChoice(field, "shape", easeShapes, easing.shape);
    readChoice(field, "ends", easeEnds, easing.ends);
    if (const auto amount = field.find("amount")) {
        easing.amount = amount->number(Easing::leastAmount, Easing::mostAmount);
    }
    if (const auto wobbles = field.find("wobbles")) {
        easing.wobbles = wobbles->number(0, Easing::mostWobbles);
    }
    if (const auto part = field.find("part")) {
        std::ranges::copy(part->exactly(2), easing.part.begin());
        if (easing.part[0] < 0 || easing.part[0] > easing.part[1] || easing.part[1] > 1) {
            part->fail("expected two ascending numbers from 0 to 1");
        }
        easing.swing = Vec3(field.required("swing").exactly(3).data());
    }
    field.warnOfUnread();
    return easing;
}

/// Writes a KeyShape, except for its handles.
void writeStyle(const KeyShape& shape, Printer& printer)
{
    writeChoice(printer, "interpolation", interpolations, shape.interpolation);
    writeChoice(printer, "tangent", tangents, shape.tangent);
    if (shape.tcb != KeyShape().tcb) {
        printer.add("tcb", numbers(shape.tcb));
    }
    if (shape.uniform) {
        printer.add("uniform", true);
    }
    if (shape.broken) {
        printer.add("broken", true);
    }
    if (shape.anchor) {
        printer.add("pin", number(*shape.anchor));
    }
    if (!shape.weighted) {
        printer.add("weighted", false);
    }
    if (shape.interpolation == Interpolation::Ease) {
        printer.add("ease", writeEasing(shape.easing));
    }
    if (!shape.angles.isZero(0)) {
        printer.add("angles", numbers({shape.angles.data(), 3}));
    }
}

KeyShape readStyle(const PropertyInfo& info, const Field& object)
{
    KeyShape shape{object.find("ease") ? Interpolation::Ease : Interpolation::Spline};
    readChoice(object, "interpolation", interpolations, shape.interpolation);
    readChoice(object, "tangent", tangents, shape.tangent);
    if (const auto tcb = object.find("tcb")) {
        std::ranges::copy(tcb->exactly(3), shape.tcb.begin());
    }
    shape.uniform = object.isSet("uniform");
    shape.broken = object.isSet("broken");
    if (const auto anchor = object.find("pin")) {
        shape.anchor = anchor->number();
    }
    if (const auto weighted = object.find("weighted")) {
        shape.weighted = weighted->flag();
    }
    if (const auto easing = object.find("ease")) {
        shape.easing = readEasing(*easing);
    }
    if (const auto angles = object.find("angles")) {
        shape.angles = Vec3(angles->exactly(3).data());
    }
    if (info.isDiscrete()) {
        shape.interpolation = Interpolation::Step;
    }
    return shape;
}

Json writeHandle(CurveKind kind, const Handle& handle)
{
    const std::size_t count = handle.value.w() == 0 ? 3 : 4;
    return Json::array({number(handle.frames),
                        kind == CurveKind::Scalar ? number(handle.value.x()) : numbers({handle.value.data(), count})});
}

Handle readHandle(CurveKind kind, const Field& field)
{
    if (field.size() != 2) {
        field.fail("expected [frames, value]");
    }
    Handle handle{field.at(0).number()};
    const Field value = field.at(1);
    if (kind == CurveKind::Scalar) {
        handle.value.x() = value.number();
    } else {
        std::ranges::copy(value.exactly(value.size() == 4 ? 4 : 3), handle.value.data());
    }
    return handle;
}

void writeKey(Writing& writing, const PropertyInfo& info, const Key& key)
{
    Printer& printer = writing.printer;
    printer.add("frame", number(key.frame));
    printer.add("value", writeValue(writing.document, info, key.value));
    writeStyle(key.shape, printer);
    if (key.shape.tangent == Tangent::Free) {
        printer.add("in", writeHandle(info.curveKind(), key.shape.in));
        printer.add("out", writeHandle(info.curveKind(), key.shape.out));
    }
}

KeyList readKeys(const Reading& reading, const PropertyInfo& info, const Field& channel)
{
    std::vector<Key> keys;
    channel.each("keys", [&](const Field& field) {
        Key key{field.required("frame").frame(), readValue(reading, info, field.required("value")),
                readStyle(info, field)};
        for (const Side side : {Side::In, Side::Out}) {
            if (const auto handle = field.find(side == Side::In ? "in" : "out")) {
                key.shape.handle(side) = readHandle(info.curveKind(), *handle);
            }
        }
        keys.push_back(key);
    });
    std::ranges::sort(keys, {}, &Key::frame);
    const auto twin = std::ranges::adjacent_find(
        keys, [](const Key& a, const Key& b) { return b.frame - a.frame <= frameTolerance; });
    if (twin != keys.end()) {
        channel.fail(QString("two keys are on frame %1").arg(twin->frame));
    }
    return KeyList(info.curveKind(), keys);
}

void writePacked(Writing& writing, const KeyList& keys)
{
    const int width = widthOf(keys.kind());
    const std::ptrdiff_t each = std::ptrdiff_t{2} * (1 + width);
    std::vector<double> values;
    std::vector<double> handles;
    std::vector<int> runs;
    const KeyShape* last = nullptr;
    for (int chunk = 0, index = 0; chunk < keys.chunkCount(); ++chunk) {
        const auto ownValues = keys.numbersIn(chunk);
        const auto ownHandles = keys.handlesIn(chunk);
        values.insert(values.end(), ownValues.begin(), ownValues.end());
        const auto count = std::ssize(ownValues) / width;
        for (std::ptrdiff_t offset = 0; offset < count; ++offset, ++index) {
            const KeyShape& style = keys.style(index);
            if (last != &style && (!last || *last != style)) {
                runs.push_back(index);
            }
            last = &style;
            if (style.tangent == Tangent::Free && ownHandles.empty()) {
                handles.resize(handles.size() + each);
            } else if (style.tangent == Tangent::Free) {
                handles.reserve(keys.size() * each);
                handles.insert(handles.end(), ownHandles.begin() + offset * each,
                               ownHandles.begin() + (offset + 1) * each);
            }
        }
    }
    Printer& printer = writing.printer;
    printer.add("times", writing.times.of(keys.frames()));
    printer.addList("styles", runs, [&](int from) {
        printer.add("from", from);
        writeStyle(keys.style(from), printer);
    });
    printer.addPacked("values", values);
    if (!handles.empty()) {
        printer.addPacked("handles", handles);
    }
}

KeyList readPacked(const Reading& reading, const PropertyInfo& info, const Field& field)
{
    const int width = widthOf(info.curveKind());
    const KeyList::Times& times = referenced(reading.times, field.required("times"));
    int count = 0;
    std::ranges::for_each(times, [&](const auto& chunk) { count += static_cast<int>(chunk->size()); });
    const std::vector<double> values = field.required("values").exactly(count * width);

    std::vector<KeyShape> shapes(1);
    field.each("styles", [&](const Field& style) {
        const int from = style.required("from").integer(static_cast<int>(shapes.size()) - 1, count - 1);
        shapes.resize(from + 1, KeyShape(shapes.back()));
        shapes.back() = readStyle(info, style);
    });
    if (shapes.size() > 1) {
        shapes.resize(count, KeyShape(shapes.back()));
    }
    // Only free keys have handles in the file.
    const auto isFree = [&](int index) { return shapes[shapes.size() == 1 ? 0 : index].tangent == Tangent::Free; };
    const int each = 2 * (1 + width);
    std::vector<double> handles;
    if (const auto free = std::ranges::count_if(std::views::iota(0, count), isFree); free > 0) {
        const std::vector<double> given = field.required("handles").exactly(static_cast<int>(free) * each);
        handles.resize(std::size_t(count) * each);
        auto next = given.begin();
        for (const int index : std::views::iota(0, count) | std::views::filter(isFree)) {
            next = std::ranges::copy_n(next, each, &handles[std::size_t(index) * each]).in;
        }
    }
    field.warnOfUnread();
    return {info.curveKind(), times, values, shapes, handles};
}

} // namespace

void writeCurve(Writing& writing, const PropertyInfo& info, const Curve& curve)
{
    Printer& printer = writing.printer;
    writeChoice(printer, "before", extrapolations, curve.before);
    writeChoice(printer, "after", extrapolations, curve.after);
    if (curve.keys.size() >= writing.fewestPacked && !info.isDiscrete()) {
        printer.addObject("packed", [&] { writePacked(writing, curve.keys); });
    } else {
        printer.addList("keys", std::views::iota(0, curve.keys.size()),
                        [&](int index) { writeKey(writing, info, curve.keys.key(index)); });
    }
}

Curve readCurve(const Reading& reading, const PropertyInfo& info, const Field& channel)
{
    const auto dense = channel.find("packed");
    if (dense && (info.isDiscrete() || channel.find("keys"))) {
        dense->fail("cannot stand beside \"keys\", or hold a property that only steps");
    }
    Curve curve{dense ? readPacked(reading, info, *dense) : readKeys(reading, info, channel)};
    readChoice(channel, "before", extrapolations, curve.before);
    readChoice(channel, "after", extrapolations, curve.after);
    return curve;
}

KeyList::Times readTimes(const Field& field)
{
    const std::vector<double> frames = field.numbers();
    const auto tooClose = [](double a, double b) { return b - a <= frameTolerance; };
    if (frames.empty() || std::ssize(frames) > limits::keysPerChannel
        || std::ranges::adjacent_find(frames, tooClose) != frames.end()
        || std::max(-frames.front(), frames.back()) > limits::frame) {
        field.fail(
            QString("expected 1 to %1 ascending frames within ±%2").arg(limits::keysPerChannel).arg(limits::frame));
    }
    return KeyList::shareTimes(frames);
}

} // namespace keyarc::json
