#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#define KEYARC_API __attribute__((visibility("default")))

/// Plays Keyarc's scenes and curves in other programs. Text is UTF-8, times are frames, and space is right-handed with
/// Y up.
namespace keyarc {

/// A node's space to the world's, column by column: its place is elements 12, 13 and 14.
using Matrix = std::array<double, 16>;

struct ClipRange {
    std::string name;
    double start = 0;
    double end = 0;
};

/// A scene that has been read. Copies share it, and it may be asked from any thread.
class KEYARC_API Scene {
public:
    /// Reads a .keyarc, .gltf, .glb, .fbx, .obj or .bvh file. Throws std::runtime_error, naming the cause.
    explicit Scene(const std::string& path);

    /// What the file held that was left out.
    [[nodiscard]] std::vector<std::string> warnings() const;
    [[nodiscard]] double framesPerSecond() const;
    /// Each is unique.
    [[nodiscard]] std::vector<std::string> nodeNames() const;
    /// Never empty.
    [[nodiscard]] std::vector<ClipRange> clips() const;

    /// A matrix for each of nodeNames(), as the editor plays it at any frame, whole or not. Throws std::out_of_range if
    /// there is no such clip, or the frame is past ±1e8.
    [[nodiscard]] std::vector<Matrix> pose(double frame, std::size_t clip = 0) const;

private:
    struct Contents;
    std::shared_ptr<const Contents> m_contents;
};

struct Keyframe {
    enum class Shape {
        Smooth,     ///< Never overshoots.
        CatmullRom, ///< Flows through the key.
        Tcb,        ///< Likewise, with the three numbers below.
        Flat,       ///< At rest on the key.
        Linear,     ///< Straight to the next key.
        Step,       ///< Held until the next key.
    };

    double frame = 0;
    double value = 0;
    Shape shape = Shape::Smooth;
    double tension = 0; ///< Each from -1 to 1.
    double continuity = 0;
    double bias = 0;
};

/// The value of the curve through these keys, which holds still outside them. Throws std::invalid_argument unless
/// there is a key, their frames ascend, and every number is finite and in range.
[[nodiscard]] KEYARC_API double interpolate(const std::vector<Keyframe>& keys, double frame);

} // namespace keyarc
