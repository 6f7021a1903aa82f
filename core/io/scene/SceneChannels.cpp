#include "core/io/scene/SceneParts.h"

namespace keyarc::json {
namespace {

Noise readNoise(const Field& field)
{
    Noise noise{field.required("amount").number(0)};
    if (const auto period = field.find("period")) {
        noise.period = period->number(Noise::shortestPeriod, limits::frame);
    }
    if (const auto octaves = field.find("octaves")) {
        noise.octaves = octaves->integer(1, Noise::mostOctaves);
    }
    if (const auto seed = field.find("seed")) {
        noise.seed = seed->integer(0, INT_MAX);
    }
    field.warnOfUnread();
    return noise;
}

} // namespace

void writeChannel(Writing& writing, const PropertyInfo& info, const Channel& channel)
{
    Printer& printer = writing.printer;
    if (channel.offset != 0) {
        printer.add("offset", number(channel.offset));
    }
    if (const auto& noise = channel.noise) {
        printer.add("noise",
                    {{"amount", number(noise->amount)},
                     {"period", number(noise->period)},
                     {"octaves", noise->octaves},
                     {"seed", noise->seed}});
    }
    if (channel.mutedAt) {
        printer.add("mutedAt", number(*channel.mutedAt));
    }
    if (channel.locked) {
        printer.add("locked", true);
    }
    writeCurve(writing, info, channel.curve);
    if (const auto& frozen = channel.frozen) {
        printer.addObject("frozen", [&] { writeCurve(writing, info, *frozen); });
    }
}

Channel readChannel(const Reading& reading, const PropertyInfo& info, const Field& field)
{
    Channel channel{.curve = readCurve(reading, info, field), .locked = field.isSet("locked")};
    if (const auto offset = field.find("offset")) {
        channel.offset = offset->frame();
    }
    if (const auto noise = field.find("noise")) {
        if (info.isDiscrete()) {
            noise->fail("cannot be added to a property that only steps");
        }
        channel.noise = readNoise(*noise);
    }
    if (const auto muted = field.find("mutedAt")) {
        channel.mutedAt = muted->frame();
    }
    if (const auto frozen = field.find("frozen")) {
        const Curve copy = readCurve(reading, info, *frozen);
        channel.frozen = copy.keys.empty() ? std::nullopt : std::optional(copy);
        frozen->warnOfUnread();
    }
    return channel;
}

} // namespace keyarc::json
