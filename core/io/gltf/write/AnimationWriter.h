#pragma once

#include "core/bake/BakedScene.h"
#include "core/io/gltf/Bindings.h"
#include "core/io/gltf/write/Output.h"

namespace keyarc::gltf {

/// A number in Keyarc's units: a constant, times the values at some addresses.
struct Product {
    double constant = 1;
    std::vector<Address> factors;

    auto operator<=>(const Product&) const = default;
};

/// A field of a material, a camera or a light, and what gives each of its numbers.
struct DrivenField {
    FieldBinding binding;
    std::vector<Product> numbers;
    const PropertyValues* owner = nullptr; ///< For converting units. It must last until the clips are written.
};

/// Writes the clips: the nodes' baked channels, and KHR_animation_pointer channels for all else.
class AnimationWriter {
public:
    AnimationWriter(Output& output, const Writable& source)
        : m_output(output)
        , m_source(source)
    {
    }

    /// Folds into the constant each factor that no clip changes.
    [[nodiscard]] Product simplified(const Product& product) const;
    /// A field for each binding, driven directly by the bound properties.
    [[nodiscard]] std::vector<DrivenField> fieldsOf(const std::vector<FieldBinding>& bindings,
                                                    const PropertyValues& owner) const;
    /// Writes each field's static value into `object`, where it differs. Returns the fields that some clip animates.
    [[nodiscard]] std::vector<DrivenField> write(std::vector<DrivenField> fields, Json& object) const;
    /// Queues the fields for addClips(). `pointer` is the JSON pointer to their object.
    void animate(const std::string& pointer, std::vector<DrivenField> fields);

    /// `indexOf` gives a baked node's index in the file.
    void addClips(const BakedScene& baked, const std::function<int(NodeId)>& indexOf);
    [[nodiscard]] std::size_t keyCount() const { return m_keys; }
    /// How many of the keys are in KHR_animation_pointer channels.
    [[nodiscard]] std::size_t pointerKeyCount() const { return m_pointerKeys; }

private:
    [[nodiscard]] std::vector<double> atRest(const DrivenField& field) const;
    [[nodiscard]] std::optional<Sampler> fitted(const Take& take, const DrivenField& field) const;
    [[nodiscard]] Json samplerOf(const Sampler& sampler, const Clip& clip, Property property);

    Output& m_output;
    const Writable& m_source;
    std::vector<DrivenField> m_animated; ///< With whole pointers as their paths.
    std::size_t m_keys = 0;
    std::size_t m_pointerKeys = 0;
};

} // namespace keyarc::gltf
