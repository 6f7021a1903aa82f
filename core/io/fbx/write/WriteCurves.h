#pragma once

#include "core/io/fbx/write/Writing.h"

namespace keyarc::fbx {

/// One property in one take, on ascending frames that count from the take's start.
struct FbxSamples {
    std::vector<double> frames;
    std::vector<Vec3> values;
    bool stepped = false;

    /// Unless it `keepsAll`, a run of one value keeps only its two ends. So does a straight run, if `straightens`.
    void add(double frame, const Vec3& value, bool keepsAll, bool straightens);
    [[nodiscard]] bool holds(const Vec3& value) const;
};

/// Writes one take's curves.
class CurveWriter {
public:
    CurveWriter(FbxWriting& writing, ObjectId layer);

    /// Every component gets the same times, since Blender blends each between its own keys.
    void write(const Keyable& property, const FbxSamples& samples);
    /// A curve for each of three components, with their own keys and tangents. `start` is the take's first frame.
    void write(const Keyable& property, std::span<const Curve> curves, double start);

private:
    /// The attributes of a run of keys.
    struct Style {
        int flags = 0;
        std::array<float, 4> data{};
        bool operator==(const Style&) const = default;
    };

    [[nodiscard]] Style styleOf(const Curve& curve, int key) const;
    ObjectId addNode(const Keyable& property, const Vec3& first);
    Element& addCurve(ObjectId node, const std::string& component, std::span<const double> frames,
                      const std::vector<float>& values, std::span<const Style> styles);

    FbxWriting& m_writing;
    ObjectId m_layer;
};

} // namespace keyarc::fbx
