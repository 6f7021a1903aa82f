#include "core/scene/FrameRate.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"

namespace keyarc {
namespace {

/// The exact n·1000/1001 within `tolerance` of `fps`, for the n that video uses.
std::optional<double> ntscRateNear(double fps, double tolerance)
{
    for (const double whole : {24, 30, 48, 60, 120}) {
        if (const double exact = whole * 1000 / 1001; std::abs(fps - exact) <= tolerance) {
            return exact;
        }
    }
    return {};
}

/// The commonest rate whose frame time is `seconds`, when it is rounded to three or four decimals, or cut off at four.
std::optional<double> usualRatePrintedAs(double seconds)
{
    std::vector<double> rates(standardRates().begin(), standardRates().end());
    rates.insert(rates.end(), {12, 15, 72, 90, 144, 180, 240});
    for (const double fps : rates) {
        for (const double printed :
             {std::round(1e4 / fps) / 1e4, std::floor(1e4 / fps) / 1e4, std::round(1e3 / fps) / 1e3}) {
            if (std::abs(seconds - printed) < 1e-12) {
                return fps;
            }
        }
    }
    return {};
}

} // namespace

std::span<const double> standardRates()
{
    static constexpr double rates[] = {24,  30, 25, 60, 48, 50, 24000.0 / 1001, 30000.0 / 1001, 60000.0 / 1001,
                                       100, 120};
    return rates;
}

QString rateText(double fps)
{
    return ntscRateNear(fps, 0) ? QString("%1/1001").arg(std::lround(fps * 1001)) : formatNumber(fps, 6);
}

std::optional<double> parseRate(const QString& text)
{
    const auto fps = evaluateArithmetic(text);
    if (!fps || *fps < limits::lowestRate || *fps > limits::highestRate) {
        return {};
    }
    return ntscRateNear(*fps, 0.005).value_or(*fps);
}

double frameOfTime(double seconds, double fps)
{
    // Exporters round to a float, and often to six decimals or six digits first.
    const double slack = std::min(fps * (1e-6 + 2e-6 * std::abs(seconds)), 0.05);
    const double frame = seconds * fps;
    return std::abs(frame - std::round(frame)) <= slack ? std::round(frame) : frame;
}

double inferRate(std::span<const double> seconds)
{
    const auto wholeAt = [&](double fps) {
        return std::ranges::count_if(seconds, [fps](double time) { return std::fmod(frameOfTime(time, fps), 1) == 0; });
    };
    std::vector<double> rates(standardRates().begin(), standardRates().end());
    if (seconds.size() > 8) {
        const double even = std::round((seconds.size() - 1) / (seconds.back() - seconds.front()));
        rates.push_back(std::clamp(even, 1.0, limits::highestRate));
    }
    // A few stray keys do not justify a rarer or a faster rate.
    const auto enough = std::ssize(seconds) - std::ssize(seconds) / 8;
    for (const double fps : rates) {
        if (wholeAt(fps) >= enough) {
            return fps;
        }
    }
    return *std::ranges::max_element(std::span(rates).first(3), {}, wholeAt);
}

double rateOfFrameTime(double seconds)
{
    const double fps = 1 / seconds;
    if (const auto usual = usualRatePrintedAs(seconds); usual && std::abs(fps - std::round(fps)) > 1e-9) {
        return *usual;
    }
    if (const auto ntsc = ntscRateNear(fps, 2e-4 * fps)) {
        return *ntsc;
    }
    return std::abs(fps - std::round(fps)) < 5e-4 * fps ? std::round(fps) : fps;
}

} // namespace keyarc
